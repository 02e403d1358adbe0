package lib.core;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns the ids by which Perplexity cites its sources into citations numbered from 1, one for each
 * URL. Sources are numbered in the order of their ids, so that most markers stay as they were
 * written, and a number that has been shown never changes.
 */
public final class Numbering {
  private record Seen(@Nullable Integer id, String title, String url) {}

  /** A whole text with its markers final, every source, and a note if a marker led nowhere. */
  public record Cited(String text, List<Citation> citations, List<String> notes) {}

  private final List<Seen> unnumbered = new ArrayList<>();
  private final Map<String, Citation> byUrl = new LinkedHashMap<>();
  private final Map<Integer, Citation> byId = new HashMap<>();
  private final Markers stream = new Markers((id, _) -> marker(id));

  /** Adds a source. It has no id if no marker can name it; one without a URL is ignored. */
  public void add(@Nullable Integer id, String title, String url) {
    if (!url.isBlank()) {
      unnumbered.add(new Seen(id, title, url));
    }
  }

  /** Takes more streamed text and returns the part whose markers are now final. */
  public String feed(String more) {
    return stream.feed(more);
  }

  /** Numbers the final text, whatever was streamed before. */
  public Cited finish(String text) {
    numberNewSources();
    Set<String> lost = new LinkedHashSet<>();
    String numbered =
        new Markers(
                (id, labelled) -> {
                  String known = marker(id);
                  if (known != null) {
                    return known;
                  }
                  String written = (labelled ? "[web:" : "[") + id + "]";
                  boolean namesAnother = !labelled && id >= 1 && id <= byUrl.size();
                  String shown = namesAnother ? "[?" + id + "]" : written;
                  // A bare number of four digits is a year.
                  if (labelled || namesAnother || id < 1000) {
                    lost.add(shown);
                  }
                  return shown;
                })
            .finish(text);
    List<String> notes =
        lost.isEmpty()
            ? List.of()
            : List.of(
                "Perplexity gave no source for " + Text.brief(String.join(", ", lost), 200) + ".");
    return new Cited(numbered, List.copyOf(byUrl.values()), notes);
  }

  private @Nullable String marker(int id) {
    numberNewSources();
    Citation citation = byId.get(id);
    return citation == null ? null : "[" + citation.index() + "]";
  }

  private void numberNewSources() {
    unnumbered.sort(
        Comparator.comparingInt(seen -> Objects.requireNonNullElse(seen.id(), Integer.MAX_VALUE)));
    for (Seen seen : unnumbered) {
      Citation citation =
          byUrl.computeIfAbsent(
              seen.url(), url -> new Citation(byUrl.size() + 1, seen.title(), url));
      if (seen.id() != null) {
        byId.put(seen.id(), citation);
      }
    }
    unnumbered.clear();
  }
}
