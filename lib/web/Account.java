package lib.web;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import lib.core.Failure;
import lib.core.Mode;
import lib.core.Source;
import lib.core.Text;
import lib.host.Json;

/** Who is signed in, and what their plan allows. What the site does not say is taken as allowed. */
record Account(Json user, Json allowances) {
  private static final List<Mode> COUNTED =
      List.of(Mode.SEARCH, Mode.RESEARCH, Mode.COUNCIL, Mode.CREATE);

  /** The login is checked first, because to a visitor every allowance reads as used up. */
  static Account of(Visit visit) {
    Reply reply = visit.request(Site.SESSION);
    Reply quota = visit.request(Site.QUOTA);
    Json user = visit.read(reply).get("user");
    return user.isObject()
        ? new Account(user, visit.read(quota))
        : new Account(requireUser(visit), visit.get(Site.QUOTA));
  }

  /** The session's user. Without the account's header, anyone would pass for a visitor. */
  static Json requireUser(Visit visit) {
    visit.act(Tab::useAccountOfCookies);
    Reply reply = visit.request(Site.SESSION);
    Json session = visit.read(reply);
    if (session.get("user").isObject()) {
      return session.get("user");
    }
    if (session.isObject() || reply.status() == 401) {
      throw Refusals.signedOut();
    }
    if (reply.status() == 0 || reply.status() >= 500) {
      throw Failure.network(
          "Perplexity did not say who is signed in.", "Check your connection, and try again.");
    }
    throw Failure.failed(
        "Perplexity would not say who is signed in (HTTP " + reply.status() + ").",
        Refusals.SITE_CHANGED);
  }

  String name() {
    String email = user.get("email").text();
    return email.isEmpty() ? "an account with no e-mail address" : Text.brief(email, 100);
  }

  /** The session may not name the plan. Then the council tells, which only Max has. */
  String plan() {
    String tier = user.get("subscription_tier").text();
    if (!tier.isEmpty()) {
      return Text.brief(tier, 40).toLowerCase(Locale.ROOT);
    }
    if (allowance(Mode.COUNCIL).get("available").isTrue()) {
      return "max";
    }
    return !has(Mode.COUNCIL)
            && Set.of("active", "trialing").contains(user.get("subscription_status").text())
        ? "pro"
        : "unknown";
  }

  /** Whether the plan includes what the model list marks with this tier. */
  boolean covers(String tier) {
    return tier.equals("max")
        ? plan().contains("max") || (plan().equals("unknown") && has(Mode.COUNCIL))
        : !tier.equals("pro") || !Set.of("free", "none").contains(plan());
  }

  boolean has(Mode mode) {
    return isAvailable(allowance(mode));
  }

  boolean has(Source source) {
    return isAvailable(allowances.get("sources").get(Site.id(source)));
  }

  /** By mode, with a number wherever either of the site's two reports has one. */
  Map<String, String> left(Json counts) {
    Map<String, String> left = new LinkedHashMap<>();
    for (Mode mode : COUNTED) {
      Json detail = allowance(mode).get("remaining_detail");
      Json exact =
          detail.get("kind").text().equals("exact") ? detail.get("remaining") : Json.ABSENT;
      long count = exact.number(counts.get(Site.names(mode).count()).number(-1));
      if (!has(mode)) {
        left.put(mode.toString(), "none");
      } else if (count >= 0) {
        left.put(mode.toString(), String.valueOf(count));
      } else if (allowance(mode).isPresent()) {
        left.put(mode.toString(), "available");
      }
    }
    return left;
  }

  private Json allowance(Mode mode) {
    return allowances.get("modes").get(Site.names(mode).allowance());
  }

  private static boolean isAvailable(Json allowance) {
    return !allowance.get("available").isPresent() || allowance.get("available").isTrue();
  }
}
