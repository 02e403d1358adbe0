package lib.core;

/** The source that marker {@code [index]} means. The title may be empty. */
public record Citation(int index, String title, String url) {
  /** As a list of sources shows it in plain text. */
  public String line() {
    return Text.oneLine("[" + index + "] " + title + " " + url);
  }
}
