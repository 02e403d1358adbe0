package lib.core;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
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
  private record Seen(@Nullable Integer id, String title, String url) implements Comparable<Seen> {
    /** By id, and those without one last. */
    @Override
    public int compareTo(Seen other) {
      return Integer.compareUnsigned(id == null ? -1 : id, other.id == null ? -1 : other.id);
    }
  }

  /** A whole text with its markers final, every source, and notes on markers that are not. */
  public record Cited(String text, List<Citation> citations, List<String> notes) {}

  private final List<Seen> unnumbered = new ArrayList<>();
  private final Map<String, Citation> byUrl = new LinkedHashMap<>();
  private final Map<Integer, Citation> byId = new HashMap<>();

  /** Ids that Perplexity gave to two pages, so that nobody can tell which a marker means. */
  private final Set<Integer> ambiguous = new HashSet<>();

  private final Markers stream = new Markers(new Rewriting(false));

  /** Adds a source. It has no id if no marker can name it; one without a URL is ignored. */
  public void add(@Nullable Integer id, String title, String url) {
    if (!url.isBlank()) {
      unnumbered.add(new Seen(id, title, url));
      stream.retry();
    }
  }

  /** Takes more streamed text and returns the part whose markers are now final. */
  public String feed(String more) {
    return stream.feed(more);
  }

  /** Numbers the final text, whatever was streamed before. */
  public Cited finish(String text) {
    numberNewSources();
    Rewriting rewriting = new Rewriting(true);
    String numbered = new Markers(rewriting).finish(text);
    List<String> notes = new ArrayList<>();
    note(notes, "Perplexity gave no source for ", rewriting.lost);
    note(notes, "Perplexity gave more than one source for ", rewriting.unclear);
    note(notes, "Left as written, since it may not be a citation: ", rewriting.doubtful);
    return new Cited(numbered, List.copyOf(byUrl.values()), notes);
  }

  private static void note(List<String> notes, String opening, Collection<String> markers) {
    if (!markers.isEmpty()) {
      notes.add(opening + Text.brief(String.join(", ", markers), 400) + ".");
    }
  }

  /** Until the text is whole, a marker whose source may still come is held. */
  private final class Rewriting implements Markers.Rewriter {
    final Set<String> lost = new LinkedHashSet<>();
    final Set<String> unclear = new LinkedHashSet<>();
    final Set<String> doubtful = new LinkedHashSet<>();
    private final boolean whole;

    Rewriting(boolean whole) {
      this.whole = whole;
    }

    @Override
    public @Nullable String rewrite(int id, boolean labelled) {
      numberNewSources();
      Citation citation = byId.get(id);
      if (citation != null && !ambiguous.contains(id)) {
        return "[" + citation.index() + "]";
      }
      boolean namesAnother = citation != null || (!labelled && id >= 1 && id <= byUrl.size());
      // A bare number of four digits is a year.
      if (!labelled && !namesAnother && id >= 1000) {
        return "[" + id + "]";
      }
      String shown = (namesAnother ? "[?" : labelled ? "[web:" : "[") + id + "]";
      (citation == null ? lost : unclear).add(shown);
      return whole ? shown : null;
    }

    @Override
    public @Nullable String list(String written, List<Integer> ids, boolean sure) {
      numberNewSources();
      if (sure) {
        List<@Nullable String> markers = new ArrayList<>();
        ids.forEach(id -> markers.add(rewrite(id, false)));
        return markers.contains(null) ? null : String.join("", markers);
      }
      List<Citation> meant = ids.stream().map(byId::get).filter(Objects::nonNull).toList();
      if (meant.size() == ids.size() && !meant.stream().map(Citation::index).toList().equals(ids)) {
        List<String> urls = meant.stream().map(Citation::url).toList();
        doubtful.add(written + " (if it is one, it means " + String.join(" and ", urls) + ")");
      }
      return written;
    }
  }

  private void numberNewSources() {
    Collections.sort(unnumbered);
    for (Seen seen : unnumbered) {
      Citation citation =
          byUrl.computeIfAbsent(
              seen.url(), url -> new Citation(byUrl.size() + 1, seen.title(), url));
      if (seen.id() != null
          && byId.computeIfAbsent(seen.id(), _ -> citation).index() != citation.index()) {
        ambiguous.add(seen.id());
      }
    }
    unnumbered.clear();
  }
}
