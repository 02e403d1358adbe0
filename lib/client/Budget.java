package lib.client;

import java.util.Optional;
import lib.core.Failure;
import lib.core.Run;
import lib.store.Ledger;
import lib.store.Setting;
import lib.store.Settings;
import org.jspecify.annotations.Nullable;

/** Reserves before a paid request and settles after it. */
final class Budget {
  private static final String SERVER_DEFAULT_USD = "5";

  private final Ledger ledger;
  private final Settings settings;
  private final Run.Origin origin;

  Budget(Ledger ledger, Settings settings, Run.Origin origin) {
    this.ledger = ledger;
    this.settings = settings;
    this.origin = origin;
  }

  void warmUp() {
    ledger.warmUp();
  }

  /** The charge's name, or null when there is nothing to settle. */
  @Nullable String reserve(double usd) {
    if (usd == 0) {
      return null;
    }
    String chosen = settings.get(Setting.DAILY_BUDGET);
    // Over MCP a model decides to spend, so there is a limit unless the user lifts it.
    String limit = chosen != null ? chosen : origin == Run.Origin.MCP ? SERVER_DEFAULT_USD : "off";
    boolean limited = !limit.equals("off");
    try {
      return ledger.reserve(usd, limited ? Double.valueOf(limit) : null);
    } catch (Failure failure) {
      // A budget that cannot be counted cannot be kept. Without one, a full disk stops no answer.
      if (limited) {
        throw failure;
      }
      return null;
    }
  }

  /** An unknown cost leaves the estimate standing, as does a ledger that cannot be written. */
  Optional<String> settle(@Nullable String charge, @Nullable Double usd) {
    try {
      if (charge != null && usd != null) {
        ledger.settle(charge, usd);
      }
      return Optional.empty();
    } catch (Failure failure) {
      return Optional.of("The cost was not recorded. " + failure.getMessage());
    }
  }

  /** Frees the estimate of a request that never ran. */
  void settle(@Nullable String charge, Failure failure) {
    settle(charge, failure.fate() == Failure.Fate.UNSPENT ? Double.valueOf(0) : failure.costUsd());
  }
}
