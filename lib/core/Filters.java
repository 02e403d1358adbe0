package lib.core;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Which pages a search may use. Checked when built, because the API bills for some combinations
 * that it then ignores.
 */
public record Filters(
    @Nullable Recency recency,
    List<String> domains,
    List<String> excludedDomains,
    @Nullable LocalDate from,
    @Nullable LocalDate to,
    @Nullable String country) {
  public static final int MAX_DOMAINS = 20;
  public static final Filters NONE = new Filters(null, List.of(), List.of(), null, null, null);

  /** A domain written {@code -example.com} moves to the excluded ones. */
  public Filters {
    List<String> allowed = new ArrayList<>();
    List<String> denied = new ArrayList<>();
    for (String domain : domains) {
      add(domain.strip().startsWith("-") ? denied : allowed, domain);
    }
    for (String domain : excludedDomains) {
      add(denied, domain);
    }
    domains = List.copyOf(allowed);
    excludedDomains = List.copyOf(denied);
    if (!allowed.isEmpty() && !denied.isEmpty()) {
      throw Failure.usage(
          "Domains cannot be both allowed and excluded in one search.",
          "Use --domain or --exclude-domain, not both.");
    }
    if (recency != null && (from != null || to != null)) {
      throw Failure.usage(
          "A recency cannot be combined with dates.", "Use --recency or --date-from/--date-to.");
    }
    if (from != null && to != null && from.isAfter(to)) {
      throw Failure.usage("--date-from " + from + " is after --date-to " + to + ".", "Swap them.");
    }
    if (country != null) {
      country = country.strip().toUpperCase(Locale.ROOT);
      if (!Arrays.asList(Locale.getISOCountries()).contains(country)) {
        throw Failure.usage(
            "Unknown country \"" + country + "\".", "Use a two-letter ISO code, such as US or GB.");
      }
    }
  }

  private static void add(List<String> list, String typed) {
    if (typed.isBlank()) {
      return;
    }
    String domain = typed.strip().replaceFirst("(?i)^-?(https?://)?", "").replaceFirst("/$", "");
    if (!domain.matches("[^\\s,:]{1,253}")) {
      throw Failure.usage(
          "\"" + Text.brief(typed, 80) + "\" is not a domain.",
          "Give one domain at a time, such as example.org.");
    }
    if (!list.contains(domain)) {
      list.add(domain);
    }
    if (list.size() > MAX_DOMAINS) {
      throw Failure.usage("More than " + MAX_DOMAINS + " domains.", "Leave some out.");
    }
  }
}
