package lib.core;

import java.util.List;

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

  /** As a list of sources shows it in plain text. */
  public String line() {
    return new ListedSource(List.of(index), this).line();
  }

  public Citation withoutSnippet() {
    return new Citation(index, title, url, "", date);
  }
}
