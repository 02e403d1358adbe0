package lib.core;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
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
  /** What a ranked search takes. A backend may take fewer with a question. */
  public static final int MAX_DOMAINS = 200;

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
          "Allow some or exclude some.");
    }
    if (recency != null && (from != null || to != null)) {
      throw Failure.usage("A recency cannot be combined with dates.", "Give one or the other.");
    }
    if (from != null && to != null && from.isAfter(to)) {
      throw Failure.usage(
          "The first date, " + from + ", is after the last, " + to + ".", "Swap them.");
    }
    if (country != null) {
      country = country.strip().toUpperCase(Locale.ROOT);
      if (!Arrays.asList(Locale.getISOCountries()).contains(country)) {
        throw Failure.usage(
            "Unknown country \"" + country + "\".", "Use a two-letter ISO code, such as US or GB.");
      }
    }
  }

  public boolean hasDomains() {
    return !domains.isEmpty() || !excludedDomains.isEmpty();
  }

  /** With these in place of the allowed and the excluded domains. */
  public Filters withDomains(List<String> typed) {
    return new Filters(recency, typed, List.of(), from, to, country);
  }

  /** These filters, and those of an earlier turn that they neither replace nor contradict. */
  public Filters after(Filters earlier) {
    Filters sites = hasDomains() ? this : earlier;
    LocalDate first = from != null || recency != null ? from : earlier.from;
    LocalDate last = to != null || recency != null ? to : earlier.to;
    boolean crossed = first != null && last != null && first.isAfter(last);
    return new Filters(
        recency != null || from != null || to != null ? recency : earlier.recency,
        sites.domains,
        sites.excludedDomains,
        crossed ? from : first,
        crossed ? to : last,
        country != null ? country : earlier.country);
  }

  /** The filters that are set, as they are stored. {@link #read} is its reverse. */
  public Map<String, String> written() {
    Map<String, String> text = new TreeMap<>();
    text.put("recency", Objects.toString(recency, ""));
    text.put("domains", String.join(" ", domains));
    text.put("excluded_domains", String.join(" ", excludedDomains));
    text.put("from", Objects.toString(from, ""));
    text.put("to", Objects.toString(to, ""));
    text.put("country", Objects.toString(country, ""));
    text.values().removeIf(String::isEmpty);
    return text;
  }

  public static Filters read(Map<String, String> text) {
    return new Filters(
        text.containsKey("recency") ? Recency.parse(text.get("recency")) : null,
        List.of(text.getOrDefault("domains", "").split(" ")),
        List.of(text.getOrDefault("excluded_domains", "").split(" ")),
        text.containsKey("from") ? LocalDate.parse(text.get("from")) : null,
        text.containsKey("to") ? LocalDate.parse(text.get("to")) : null,
        text.get("country"));
  }

  public int domainCount() {
    return domains.size() + excludedDomains.size();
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
