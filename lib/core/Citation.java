package lib.core;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/**
 * The source that marker {@code [index]} means. What Perplexity did not give is empty.
 *
 * @param index the number by which Perplexity cites it
 * @param snippet the excerpt that Perplexity read
 * @param date when the page was published, or else last changed, as {@code 2026-10-01}
 */
public record Citation(int index, String title, String url, String snippet, String date) {
  public Citation(int index, String title, String url) {
    this(index, title, url, "", "");
  }

  /**
   * The bare list of URLs, in which {@code [n]} is the n-th and a gap is empty.
   *
   * @param unplaced gets a source whose index is 0 or is shared with an earlier one
   */
  public static List<String> urlsByIndex(List<Citation> sorted, Consumer<Citation> unplaced) {
    List<String> urls = new ArrayList<>();
    for (Citation citation : sorted) {
      if (citation.index > urls.size()) {
        urls.addAll(Collections.nCopies(citation.index - urls.size() - 1, ""));
        urls.add(citation.url);
      } else {
        unplaced.accept(citation);
      }
    }
    return urls;
  }

  /** As a list of sources shows it in plain text. */
  public String line() {
    return new ListedSource(List.of(index), this).line();
  }

  public Citation withoutSnippet() {
    return new Citation(index, title, url, "", date);
  }
}
