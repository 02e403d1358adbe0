package lib.store;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import lib.core.Failure;
import lib.core.Money;
import lib.core.Price;
import lib.core.Reason;
import org.jspecify.annotations.Nullable;

/**
 * The charges against one budget, and the rule for admitting another. Not thread-safe.
 *
 * <p>A list price is believed until a request of its kind has cost more. For any other request the
 * estimate is the most that its kind has cost. Those with no such cost yet go one at a time, and so
 * do those that may not fit. So many requests at once overspend a budget by about one of them.
 */
public final class Charges {
  private record Charge(String kind, long micros, boolean settled) {}

  private record InFlight(String kind, BooleanSupplier isAwaited) {}

  /** What the settled requests of one kind have cost. */
  private record Costs(long highestMicros, int count) {
    static final Costs NONE = new Costs(0, 0);
  }

  /** Requests in flight for each one that has told its cost, since one may have been untypical. */
  private static final int IN_FLIGHT_PER_COST = 2;

  private final Map<String, Charge> all = new HashMap<>();
  private final Map<String, InFlight> inFlight = new HashMap<>();
  private final Map<String, Costs> costsByKind = new HashMap<>();
  private long totalMicros;

  /**
   * {@code isAwaited} tells whether a cost can still be expected; null if none need wait for it.
   */
  public void reserve(String name, String kind, double usd, @Nullable BooleanSupplier isAwaited) {
    put(name, new Charge(kind, micros(usd), false));
    if (isAwaited != null) {
      inFlight.put(name, new InFlight(kind, isAwaited));
    }
  }

  public void settle(String name, double usd) {
    String kind = all.containsKey(name) ? all.get(name).kind() : "";
    put(name, new Charge(kind, micros(usd), true));
    if (micros(usd) > 0) {
      Costs before = costs(kind);
      costsByKind.put(
          kind, new Costs(Math.max(before.highestMicros(), micros(usd)), before.count() + 1));
    }
    inFlight.remove(name);
  }

  /** Nobody waits for this cost any more. The estimate stays counted. */
  public void abandon(String name) {
    inFlight.remove(name);
  }

  public boolean has(String name) {
    return all.containsKey(name);
  }

  public double estimateUsd(Price price) {
    return Math.max(price.usd(), costs(price.kind()).highestMicros() / 1e6);
  }

  boolean isPredictable(Price price) {
    return price.listed() && costs(price.kind()).highestMicros() <= micros(price.usd());
  }

  /**
   * Whether the request may go now; false if it must wait for one in flight.
   *
   * @param budgetName what the refusal calls the budget
   * @throws Failure if it does not fit
   */
  public boolean admits(Price price, double budget, String budgetName, String hint) {
    long room = micros(budget) - totalMicros;
    if (!isPredictable(price) && mustWait(price, room)) {
      return false;
    }
    if (micros(price.usd()) > room) {
      throw Failure.setup(
              "This request (about %s) does not fit %s of %s; %s is spent or reserved."
                  .formatted(
                      Money.format(price.usd()),
                      budgetName,
                      Money.format(budget),
                      Money.format(totalMicros / 1e6)),
              hint)
          .because(Reason.OVER_BUDGET);
    }
    return true;
  }

  Ledger.Day total(String date) {
    List<Charge> paid = all.values().stream().filter(charge -> charge.micros() > 0).toList();
    long estimated =
        paid.stream().filter(charge -> !charge.settled()).mapToLong(Charge::micros).sum();
    return new Ledger.Day(date, paid.size(), totalMicros / 1e6, estimated / 1e6);
  }

  private boolean mustWait(Price price, long room) {
    List<String> going =
        inFlight.values().stream()
            .filter(one -> one.isAwaited().getAsBoolean())
            .map(InFlight::kind)
            .toList();
    int alike = Collections.frequency(going, price.kind());
    int known = costs(price.kind()).count();
    if (known == 0 || micros(estimateUsd(price)) > room) {
      // It may overspend, so it waits for any other request that may.
      return alike > 0 || going.stream().anyMatch(kind -> costs(kind).count() == 0);
    }
    return !price.listed() && alike >= known * IN_FLIGHT_PER_COST;
  }

  private Costs costs(String kind) {
    return costsByKind.getOrDefault(kind, Costs.NONE);
  }

  private void put(String name, Charge charge) {
    Charge before = all.put(name, charge);
    totalMicros += charge.micros() - (before == null ? 0 : before.micros());
  }

  private static long micros(double usd) {
    return Math.round(usd * 1e6);
  }
}
