package lib.cli;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import lib.core.Failure;
import lib.core.Filters;
import lib.core.Recency;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The search filters, spelt the same on every command. */
public final class FilterFlags {
  @Option(
      names = "--recency",
      paramLabel = "AGE",
      description = "Only pages from the last 1h, 1d, 1w, 1m or 1y (or hour, day, ...).")
  @Nullable String recency;

  @Option(
      names = "--domain",
      paramLabel = "DOMAIN",
      description = "Search only this domain. Repeatable, up to 20, or 200 for search.")
  List<String> domains = new ArrayList<>();

  @Option(
      names = "--exclude-domain",
      paramLabel = "DOMAIN",
      description = "Leave this domain out. Repeatable, up to 20, or 200 for search.")
  List<String> excluded = new ArrayList<>();

  @Option(
      names = "--date-from",
      paramLabel = "DATE",
      description = "Only pages published on or after YYYY-MM-DD.")
  @Nullable String from;

  @Option(
      names = "--date-to",
      paramLabel = "DATE",
      description = "Only pages published on or before YYYY-MM-DD.")
  @Nullable String to;

  @Option(
      names = "--country",
      paramLabel = "ISO",
      description = "Search as from this country, such as US or GB.")
  @Nullable String country;

  public Filters filters() {
    return new Filters(
        recency == null || recency.isBlank() ? null : Recency.parse(recency),
        domains,
        excluded,
        date(from, "--date-from"),
        date(to, "--date-to"),
        country == null || country.isBlank() ? null : country);
  }

  private static @Nullable LocalDate date(@Nullable String typed, String flag) {
    try {
      return typed == null || typed.isBlank() ? null : LocalDate.parse(typed.strip());
    } catch (DateTimeException e) {
      throw Failure.usage(flag + " \"" + typed + "\" is not a date.", "Write it as YYYY-MM-DD.");
    }
  }
}
