package lib.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import lib.core.Attachment;
import lib.core.Failure;
import lib.core.Message;
import lib.core.Options;
import lib.core.Question;

/** The API key, which comes only from the environment and is never shown or saved. */
public final class ApiKey {
  public static final String VARIABLE = "PERPLEXITY_API_KEY";
  public static final String HIDDEN = "***REDACTED***";
  private static final String PADDING = "\"'`“”‘’ \t\r\n\u00a0\uFEFF";

  private ApiKey() {}

  /** The variable without the space and quotes that pasting adds; empty when unset. */
  public static String cleaned(Host host) {
    String key = Objects.requireNonNullElse(host.env(VARIABLE), "");
    int start = 0;
    int end = key.length();
    while (start < end && PADDING.indexOf(key.charAt(start)) >= 0) {
      start++;
    }
    while (start < end && PADDING.indexOf(key.charAt(end - 1)) >= 0) {
      end--;
    }
    return key.substring(start, end);
  }

  /** A key that is worth sending, or a set-up error that does not repeat it. */
  public static String require(Host host) {
    String key = cleaned(host);
    String hint = "Set it to a key from https://www.perplexity.ai/settings/api";
    if (key.isEmpty()) {
      throw Failure.setup(VARIABLE + " is not set.", hint);
    }
    if ("${%<".indexOf(key.charAt(0)) >= 0
        || key.endsWith("...")
        || key.endsWith("…")
        || key.startsWith("pplx-xxxxxxxx")) {
      throw Failure.setup(
          VARIABLE
              + " holds a placeholder, not a key: an example was copied, or a variable was not"
              + " expanded.",
          hint);
    }
    for (char c : key.toCharArray()) {
      if (c <= ' ' || c > '~') {
        throw Failure.setup(
            VARIABLE + " holds a space or another character that no key has.", hint);
      }
    }
    return key;
  }

  /** The text without the key. Something too short to be a key is left, as it may be a word. */
  public static String hide(String text, String key) {
    return key.length() < 8 ? text : text.replace(key, HIDDEN);
  }

  public static Options hide(Options options, String key) {
    String system = options.system();
    return system == null ? options : options.edit().system(hide(system, key)).build();
  }

  /** The question without the key, which a piped log or an attached file may hold. */
  public static Question hide(Question question, String key) {
    List<Message> messages = new ArrayList<>();
    for (Message message : question.messages()) {
      messages.add(new Message(message.role(), hide(message.content(), key)));
    }
    List<Attachment> files = new ArrayList<>();
    for (Attachment file : question.files()) {
      // Latin-1 keeps every byte, and needs no more room than they do.
      String bytes =
          file.mediaType().equals("text/plain") ? new String(file.content(), ISO_8859_1) : "";
      String hidden = hide(bytes, key);
      files.add(
          hidden.equals(bytes)
              ? file
              : new Attachment(file.name(), file.mediaType(), hidden.getBytes(ISO_8859_1)));
    }
    return question
        .edit()
        .text(hide(question.text(), key))
        .options(hide(question.options(), key))
        .messages(messages)
        .files(files)
        .build();
  }
}
