package lib.desktop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import lib.core.Digest;
import lib.core.Handle;
import lib.core.Mode;
import lib.core.Names;
import lib.core.Question;
import lib.core.Text;
import org.jspecify.annotations.Nullable;

/**
 * What identifies a run in the app's window, in any process. The app shows no ids, so a thread is
 * known by its question and answer. A handle must not hold the user's text, so those are kept as
 * salted digests.
 */
final class RunFingerprint {
  /** What is recorded. */
  enum Recorded {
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

  RunFingerprint(Handle handle) {
    id = handle.id();
    data = new HashMap<>(handle.data());
  }

  static RunFingerprint of(PerplexityApp app, Question question, @Nullable RunFingerprint earlier) {
    RunFingerprint fingerprint = new RunFingerprint(new Handle("desktop_" + random()));
    fingerprint.set(Recorded.APP, app.id());
    fingerprint.set(Recorded.MODE, question.mode().toString());
    fingerprint.set(Recorded.SALT, earlier == null ? random() : earlier.get(Recorded.SALT));
    fingerprint.record(Recorded.QUESTION, question.text());
    fingerprint.set(Recorded.FOLLOWS, earlier == null ? "" : earlier.id);
    fingerprint.set(
        Recorded.TITLE,
        earlier == null ? fingerprint.get(Recorded.QUESTION) : earlier.get(Recorded.TITLE));
    fingerprint.set(Recorded.SOURCES, earlier == null ? "" : earlier.get(Recorded.SOURCES));
    return fingerprint;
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

  String get(Recorded key) {
    return data.getOrDefault(Names.of(key), "");
  }

  boolean has(Recorded key) {
    return !get(key).isEmpty();
  }

  void set(Recorded key, String value) {
    data.put(Names.of(key), value);
  }

  Mode mode() {
    return Mode.parse(get(Recorded.MODE));
  }

  int repeats() {
    return number(Recorded.REPEATS);
  }

  private int number(Recorded key) {
    return get(key).matches("\\d{1,6}") ? Integer.parseInt(get(key)) : 0;
  }

  /** Keeps about a paragraph: enough to tell two answers apart, and few enough to be in view. */
  void recordEnding(String answer) {
    int paragraph = TextOverlap.letters(answer.substring(answer.lastIndexOf("\n\n") + 1)).length();
    String ending = TextOverlap.lastLetters(answer, Math.clamp(paragraph, 40, 400));
    record(Recorded.ENDING, ending);
    set(Recorded.ENDING_LENGTH, Integer.toString(ending.length()));
  }

  boolean matchesEnding(String shown) {
    return matches(Recorded.ENDING, TextOverlap.lastLetters(shown, number(Recorded.ENDING_LENGTH)));
  }

  void record(Recorded key, String text) {
    set(key, digest(text));
  }

  boolean matches(Recorded key, String text) {
    return !text.isBlank() && digest(text).equals(get(key));
  }

  private String digest(String text) {
    byte[] salted = (get(Recorded.SALT) + Text.oneLine(text)).getBytes(UTF_8);
    return HexFormat.of().formatHex(Digest.sha256().digest(salted), 0, 16);
  }
}
