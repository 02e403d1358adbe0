package lib.core;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gathers the sources of one run under Perplexity's own ids, and joins them to its text. */
public final class Sources {
  /** The index of a source that Perplexity gave no id, such as a page that the run fetched. */
  public static final int NO_ID = -1;

  /** No marker has more digits, so a larger id is as good as none. */
  public static final int LARGEST_ID = 99_999;

  private static final Pattern BRACKET = Pattern.compile("[\\[【][^\\[\\]【】]{1,200}+[\\]】]");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");

  /**
   * An answer's text with its sources.
   *
   * @param reasoning as {@link AnswerText#reasoning}
   * @param notes on the markers that do not lead to exactly one page
   */
  public record Cited(
      String text, String reasoning, List<Citation> citations, List<String> notes) {}

  private final Map<Integer, Map<String, Citation>> byIdAndUrl = new TreeMap<>();
  private final Map<String, Citation> withoutId = new LinkedHashMap<>();

  /** One without a URL is ignored. Of one that comes twice, the first with a snippet counts. */
  public void add(Citation source) {
    if (source.url().isBlank()) {
      return;
    }
    Map<String, Citation> byUrl = withoutId;
    if (source.index() >= 0 && source.index() <= LARGEST_ID) {
      byIdAndUrl.putIfAbsent(source.index(), new LinkedHashMap<>());
      byUrl = byIdAndUrl.get(source.index());
    }
    Citation known = byUrl.get(source.url());
    if (known == null || (known.snippet().isEmpty() && !source.snippet().isEmpty())) {
      byUrl.put(source.url(), source);
    }
  }

  /** Takes the whole text as Perplexity wrote it. */
  public Cited cite(String written) {
    AnswerText edits = new AnswerText();
    String text = edits.finish(written);
    List<Marker> markers = Marker.in(text);
    Set<Integer> cited = new HashSet<>();
    Set<String> lost = new LinkedHashSet<>();
    int previousEnd = -1;
    for (Marker marker : markers) {
      cited.addAll(marker.numbers());
      lost.addAll(unresolved(text, marker, marker.start() == previousEnd));
      previousEnd = marker.end();
    }
    // With its label a bracket is surely a marker, even where it would pass for code or a year.
    Set<String> unlisted = new LinkedHashSet<>();
    for (Matcher label = AnswerText.WEB_MARKER.matcher(written); label.find(); ) {
      int id = Integer.parseInt(label.group(1));
      String shown = "[" + label.group(1) + "]";
      boolean known = byIdAndUrl.containsKey(id);
      if (!(known ? !cited.add(id) : lost.contains(shown))
          && (edits.reasoning().isEmpty() || text.contains(shown))) {
        (known ? unlisted : lost).add(known ? described(id) : shown);
      }
    }
    List<String> shared = new ArrayList<>();
    for (Map.Entry<Integer, Map<String, Citation>> pages : byIdAndUrl.entrySet()) {
      if (pages.getValue().size() > 1) {
        shared.add(described(pages.getKey()));
      }
    }
    List<String> notes = new ArrayList<>();
    note(notes, "Perplexity gave no source for ", lost);
    note(notes, "Perplexity gave more than one source for ", shared);
    note(notes, "Within code or a link, Perplexity cites ", unlisted);
    if (text.isBlank() && !edits.reasoning().isEmpty()) {
      notes.add(Answer.ONLY_THOUGHT);
    }
    return new Cited(text, edits.reasoning(), citations(written, cited), notes);
  }

  /**
   * What a marker cites in vain. A year, {@code a[0]} and an interval in a sentence cite nothing.
   */
  private List<String> unresolved(String text, Marker marker, boolean followsMarker) {
    String written = text.substring(marker.start(), marker.end());
    boolean labelled = written.contains(":");
    List<String> lost = new ArrayList<>();
    if (labelled && (marker.numbers().isEmpty() || written.replace("web:", "").contains(":"))) {
      lost.add(written);
    }
    boolean endsSentence =
        marker.start() > 0 && ".!?。！？".indexOf(text.charAt(marker.start() - 1)) >= 0;
    boolean sure = marker.numbers().size() == 1 || followsMarker || endsSentence;
    for (int number : marker.numbers()) {
      if (!byIdAndUrl.containsKey(number) && (labelled || (sure && number > 0 && number < 1000))) {
        lost.add("[" + number + "]");
      }
    }
    return lost;
  }

  private String described(int id) {
    Set<String> urls = byIdAndUrl.getOrDefault(id, Map.of()).keySet();
    return "[" + id + "] (" + String.join(" and ", urls) + ")";
  }

  private static void note(List<String> notes, String opening, Collection<String> markers) {
    if (!markers.isEmpty()) {
      notes.add(opening + Text.brief(String.join(", ", markers), 600) + ".");
    }
  }

  /** By index. A page without an id comes last, under a number that no bracket in the text has. */
  private List<Citation> citations(String written, Set<Integer> cited) {
    List<Citation> citations = new ArrayList<>();
    Map<String, Citation> unnumbered = new LinkedHashMap<>(withoutId);
    for (Map<String, Citation> pages : byIdAndUrl.values()) {
      for (Citation page : pages.values()) {
        citations.add(page);
        unnumbered.remove(page.url());
      }
    }
    Set<Integer> taken = new HashSet<>(cited);
    for (Matcher bracket = BRACKET.matcher(written); !unnumbered.isEmpty() && bracket.find(); ) {
      for (Matcher number = NUMBER.matcher(bracket.group()); number.find(); ) {
        taken.add(Integer.parseInt(number.group()));
      }
    }
    int index = citations.isEmpty() ? 0 : citations.getLast().index();
    for (Citation page : unnumbered.values()) {
      do {
        index++;
      } while (taken.contains(index));
      citations.add(new Citation(index, page.title(), page.url(), page.snippet(), page.date()));
    }
    return citations;
  }
}
