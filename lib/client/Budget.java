package lib.client;

import java.util.Optional;
import lib.core.Failure;
import lib.core.Price;
import lib.core.Run;
import lib.core.StopSignal;
import lib.store.Charges;
import lib.store.Ledger;
import lib.store.Setting;
import lib.store.Settings;
import org.jspecify.annotations.Nullable;

/** Reserves before a paid request and settles after it, for the day and for the command. */
final class Budget {
  private static final String SERVER_DEFAULT_USD = "5";

  /** How soon a request that waits notices that another process has settled. */
  private static final long LOOK_AGAIN_MILLIS = 100;

  private final Ledger ledger;
  private final Settings settings;
  private final Run.Origin origin;
  private final Charges ownCharges = new Charges();
  private volatile @Nullable Double ownLimit;

  Budget(Ledger ledger, Settings settings, Run.Origin origin) {
    this.ledger = ledger;
    this.settings = settings;
    this.origin = origin;
  }

  void warmUp() {
    ledger.warmUp();
  }

  void limitTo(double usd) {
    ownLimit = usd;
  }

  /**
   * Waits, if need be, for the cost of a request like this one, and then books the estimate.
   *
   * @param onWait runs once, if it has to wait
   * @return the charge's name, or null when there is nothing to settle
   */
  @Nullable String reserve(Price price, StopSignal stop, Runnable onWait) {
    Double dailyLimit = dailyLimit();
    try {
      stop.check();
      Optional<String> charge = book(price, dailyLimit);
      if (charge.isEmpty()) {
        onWait.run();
      }
      synchronized (this) {
        while (charge.isEmpty()) {
          wait(LOOK_AGAIN_MILLIS);
          stop.check();
          charge = book(price, dailyLimit);
        }
      }
      return charge.get();
    } catch (Failure failure) {
      // With no budget to keep, a ledger that cannot be written must not stop the question.
      if (dailyLimit != null || ownLimit != null || stop.requested()) {
        throw failure;
      }
      return null;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.interrupted();
    }
  }

  /**
   * An unknown cost leaves the estimate standing, as does a ledger that cannot be written.
   *
   * @return a note for the user, if the cost could not be recorded
   */
  synchronized Optional<String> settle(@Nullable String charge, @Nullable Double usd) {
    if (charge == null) {
      return Optional.empty();
    }
    if (usd != null && ownCharges.has(charge)) {
      ownCharges.settle(charge, usd);
    }
    ownCharges.abandon(charge);
    notifyAll();
    try {
      ledger.settle(charge, usd);
      return Optional.empty();
    } catch (Failure failure) {
      return Optional.of("The cost was not recorded. " + failure.getMessage());
    }
  }

  /** Frees the estimate of a request that never ran. */
  void settle(@Nullable String charge, Failure failure) {
    settle(charge, failure.fate() == Failure.Fate.UNSPENT ? Double.valueOf(0) : failure.costUsd());
  }

  /** Empty if the request must wait. */
  private synchronized Optional<String> book(Price price, @Nullable Double dailyLimit) {
    Optional<String> charge =
        fitsOwnLimit(price) ? ledger.reserve(price, dailyLimit) : Optional.empty();
    if (charge.isPresent() && ownLimit != null) {
      ownCharges.reserve(charge.get(), price.kind(), ownCharges.estimateUsd(price), () -> true);
    }
    return charge;
  }

  private boolean fitsOwnLimit(Price price) {
    Double limit = ownLimit;
    return limit == null
        || ownCharges.admits(price, limit, "this command's budget", "Raise the budget.");
  }

  private @Nullable Double dailyLimit() {
    String chosen = settings.get(Setting.DAILY_BUDGET);
    // Over MCP a model decides to spend, so there is a limit unless the user lifts it.
    String limit = chosen != null ? chosen : origin == Run.Origin.MCP ? SERVER_DEFAULT_USD : "off";
    return limit.equals("off") ? null : Double.valueOf(limit);
  }
}
