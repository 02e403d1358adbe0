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

/**
 * Who is signed in, and what their plan allows. What the site does not say is taken as allowed.
 *
 * @param counts the site's second quota report, which is fetched only if it must tell the plan
 */
record Account(Json user, Json allowances, Json counts) {
  private static final List<Mode> COUNTED =
      List.of(Mode.SEARCH, Mode.RESEARCH, Mode.COUNCIL, Mode.CREATE);

  /** The login is checked first, because to a visitor every allowance reads as used up. */
  static Account of(TabLease lease) {
    PageReply reply = lease.request(Site.SESSION);
    PageReply quota = lease.request(Site.QUOTA);
    Json user = lease.read(reply).get("user");
    boolean known = user.isObject();
    if (!known) {
      user = requireUser(lease);
    }
    Json allowances = known ? lease.read(quota) : lease.get(Site.QUOTA);
    boolean namesPlan = !user.get("subscription_tier").text().isEmpty();
    return new Account(user, allowances, namesPlan ? Json.ABSENT : lease.get(Site.QUOTA_COUNTS));
  }

  /** The session's user. Without the account's header, anyone would pass for a visitor. */
  static Json requireUser(TabLease lease) {
    lease.act(Tab::useAccountOfCookies);
    PageReply reply = lease.request(Site.SESSION);
    Json session = lease.read(reply);
    if (session.get("user").isObject()) {
      return session.get("user");
    }
    if (session.isObject() || reply.status() == 401) {
      throw SiteRefusals.signedOut();
    }
    if (reply.status() == 0 || reply.status() >= 500) {
      throw Failure.network(
          "Perplexity did not say who is signed in.", "Check your connection, and try again.");
    }
    throw Failure.failed(
        "Perplexity would not say who is signed in (HTTP " + reply.status() + ").",
        SiteRefusals.SITE_CHANGED);
  }

  String name() {
    String email = user.get("email").text();
    return email.isEmpty() ? "an account with no e-mail address" : Text.brief(email, 100);
  }

  /** The session may not name the plan. Only Max has the council, and counts for single models. */
  String plan() {
    String tier = user.get("subscription_tier").text();
    if (!tier.isEmpty()) {
      return Text.brief(tier, 40).toLowerCase(Locale.ROOT);
    }
    Json perModel = counts.get("model_specific_limits");
    if (allowance(Mode.COUNCIL).get("available").isTrue() || !perModel.fields().isEmpty()) {
      return "max";
    }
    return perModel.isObject() && isSubscribed() ? "pro" : "unknown";
  }

  private boolean isSubscribed() {
    return Set.of("active", "trialing").contains(user.get("subscription_status").text());
  }

  /** Whether the plan includes what the model list marks with this tier. */
  boolean covers(String tier) {
    return tier.equals("max")
        ? plan().contains("max") || plan().equals("unknown")
        : !tier.equals("pro") || !Set.of("free", "none").contains(plan());
  }

  /** A subscriber is refused instead, so that a fallback can give the quality that they pay for. */
  boolean hasOnlyBasicSearch() {
    return !has(Mode.SEARCH)
        && allowances.get("free_queries").get("available").isTrue()
        && (Set.of("free", "none", "basic").contains(plan())
            || (plan().equals("unknown") && !isSubscribed()));
  }

  boolean has(Mode mode) {
    return isAvailable(allowance(mode));
  }

  boolean has(Source source) {
    return isAvailable(allowances.get("sources").get(Site.id(source)));
  }

  /** By mode, with a number wherever either of the site's two reports has one. */
  Map<String, String> left(TabLease lease) {
    Json counts = this.counts.isPresent() ? this.counts : lease.get(Site.QUOTA_COUNTS);
    Map<String, String> left = new LinkedHashMap<>();
    for (Mode mode : COUNTED) {
      Json detail = allowance(mode).get("remaining_detail");
      Json exact =
          detail.get("kind").text().equals("exact") ? detail.get("remaining") : Json.ABSENT;
      long count = exact.number(counts.get(Site.names(mode).count()).number(-1));
      if (!has(mode)) {
        boolean basic = mode == Mode.SEARCH && hasOnlyBasicSearch();
        left.put(mode.toString(), basic ? "basic only" : "none");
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
