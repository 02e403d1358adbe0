package lib.core;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes the only two edits that pplx makes to Perplexity's text: {@code [web:4]} becomes {@code
 * [4]}, and a leading {@code <think>} block is set aside. Neither depends on what is code or prose.
 * The text may arrive in any pieces, and the result is the same.
 */
public final class AnswerText {
  /** The marker of the deeper levels. Its group is the number. */
  public static final Pattern WEB_MARKER = Pattern.compile("\\[web:(\\d{1,9})]");

  private static final Pattern UNFINISHED_MARKER = Pattern.compile("\\[(?:w|we|web|web:\\d{0,9})?");
  private static final Pattern OPENING = Pattern.compile("(?i)<think(?:ing)?>");
  private static final Pattern CLOSING = Pattern.compile("(?i)</think(?:ing)?>");
  private static final int LONGEST_TAG = "</thinking>".length();

  /** All the text until it is known where the answer starts, and then only the reasoning. */
  private final StringBuilder lead = new StringBuilder();

  private String unfinished = "";
  private int scanned;
  private int openedAt = -1;
  private boolean hasReasoning;
  private boolean started;

  /** Takes more text, and returns as much of the answer as is now final. */
  public String feed(String more) {
    String text = unfinished + more;
    int open = text.lastIndexOf('[');
    int end =
        open >= 0 && UNFINISHED_MARKER.matcher(text).region(open, text.length()).matches()
            ? open
            : text.length();
    unfinished = text.substring(end);
    String edited = text.substring(0, end);
    edited = edited.contains("[web:") ? WEB_MARKER.matcher(edited).replaceAll("[$1]") : edited;
    return started ? edited : afterReasoning(edited);
  }

  /** Takes the last of the text, and returns all of the answer that has not been returned. */
  public String finish(String last) {
    String settled = feed(last);
    // A block that is never closed may be an answer about the tag, so it stays.
    String held = started ? "" : startAt(openedAt < 0 ? scanned : openedAt);
    return held.isEmpty() && unfinished.isEmpty() ? settled : settled + held + unfinished;
  }

  /** What stood before the answer, with its tags and the space after it. Known once finished. */
  public String reasoning() {
    return lead.toString();
  }

  private String afterReasoning(String more) {
    // Spares the usual answer two copies of itself.
    if (lead.isEmpty() && !more.isBlank() && !more.stripLeading().startsWith("<")) {
      started = true;
      return more;
    }
    lead.append(more);
    while (true) {
      if (openedAt >= 0) {
        Matcher closing = CLOSING.matcher(lead);
        if (!closing.find(scanned)) {
          scanned = Math.max(scanned, lead.length() - LONGEST_TAG);
          return "";
        }
        scanned = closing.end();
        openedAt = -1;
        hasReasoning = true;
      }
      while (scanned < lead.length() && Character.isWhitespace(lead.charAt(scanned))) {
        scanned++;
      }
      String next = lead.substring(scanned, Math.min(lead.length(), scanned + LONGEST_TAG));
      if (!OPENING.matcher(next).lookingAt()) {
        return "<thinking>".startsWith(next.toLowerCase(Locale.ROOT)) ? "" : startAt(scanned);
      }
      openedAt = scanned;
    }
  }

  private String startAt(int position) {
    int start = hasReasoning ? position : 0;
    String answer = lead.substring(start);
    lead.setLength(start);
    started = true;
    return answer;
  }
}
