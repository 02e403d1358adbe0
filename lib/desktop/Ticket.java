package lib.desktop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import lib.core.Handle;
import lib.core.Mode;
import lib.core.Names;
import lib.core.Question;
import lib.core.Text;
import org.jspecify.annotations.Nullable;

/**
 * What identifies a run in the app's window, in any process. The app shows no ids, so a thread is
 * known by its words; and since a handle may hold none of those, they are kept as salted digests.
 */
final class Ticket {
  /** What is recorded. */
  enum Key {
    APP,
    MODE,
    MODEL,
    SOURCES,
    SALT,
    /** The digest of the thread's first question, which is its title. */
    TITLE,
    QUESTION,
    /** The digest of the question as the app shows it, which may be cut short. */
    SHOWN,
    /** The id of the run that this one follows up. */
    FOLLOWS,
    /** How often the same question was already in the thread. */
    REPEATS,
    /** The digest of the finished answer: as copied in the legacy app, else its last paragraph. */
    ANSWER,
    /** The digest of the answer's last letters, which are the same in the copy and on screen. */
    ENDING,
    /** How many letters those are. */
    ENDING_LENGTH
  }

  private final String id;
  private final Map<String, String> data;

  Ticket(Handle handle) {
    id = handle.id();
    data = new HashMap<>(handle.data());
  }

  static Ticket of(App app, Question question, @Nullable Ticket earlier) {
    Ticket ticket = new Ticket(new Handle("desktop_" + random()));
    ticket.set(Key.APP, app.id());
    ticket.set(Key.MODE, question.mode().toString());
    ticket.set(Key.SALT, earlier == null ? random() : earlier.get(Key.SALT));
    ticket.record(Key.QUESTION, question.text());
    ticket.set(Key.FOLLOWS, earlier == null ? "" : earlier.id);
    ticket.set(Key.TITLE, earlier == null ? ticket.get(Key.QUESTION) : earlier.get(Key.TITLE));
    ticket.set(Key.SOURCES, earlier == null ? "" : earlier.get(Key.SOURCES));
    return ticket;
  }

  private static String random() {
    return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  }

  Handle handle() {
    return new Handle(id, data);
  }

  String id() {
    return id;
  }

  String get(Key key) {
    return data.getOrDefault(Names.of(key), "");
  }

  boolean has(Key key) {
    return !get(key).isEmpty();
  }

  void set(Key key, String value) {
    data.put(Names.of(key), value);
  }

  Mode mode() {
    return Mode.parse(get(Key.MODE));
  }

  int repeats() {
    return number(Key.REPEATS);
  }

  private int number(Key key) {
    return get(key).matches("\\d{1,6}") ? Integer.parseInt(get(key)) : 0;
  }

  /** Keeps about a paragraph: enough to tell two answers apart, and few enough to be in view. */
  void recordEnding(String answer) {
    int paragraph = Overlap.letters(answer.substring(answer.lastIndexOf("\n\n") + 1)).length();
    String ending = Overlap.lastLetters(answer, Math.clamp(paragraph, 40, 400));
    record(Key.ENDING, ending);
    set(Key.ENDING_LENGTH, Integer.toString(ending.length()));
  }

  boolean matchesEnding(String shown) {
    return matches(Key.ENDING, Overlap.lastLetters(shown, number(Key.ENDING_LENGTH)));
  }

  void record(Key key, String text) {
    set(key, digest(text));
  }

  boolean matches(Key key, String text) {
    return !text.isBlank() && digest(text).equals(get(key));
  }

  private String digest(String text) {
    try {
      byte[] salted = (get(Key.SALT) + Text.oneLine(text)).getBytes(UTF_8);
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(salted), 0, 16);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
