package lib.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import lib.core.Attachment;
import lib.core.Attachments;
import lib.core.Failure;
import lib.core.Message;
import lib.core.Options;
import lib.core.Question;
import lib.core.Reason;

/** The API key, from the environment or else from its file. It is never shown. */
public final class ApiKey {
  public static final String VARIABLE = "PERPLEXITY_API_KEY";
  public static final String HIDDEN = "***REDACTED***";
  public static final String PAGE = "https://www.perplexity.ai/settings/api";
  private static final String PADDING = "\"'`“”‘’ \t\r\n\u00a0\uFEFF";

  private ApiKey() {}

  /** Where {@code login --api} keeps the key. The file holds the key alone. */
  public static Path file(Host host) {
    return host.home().resolve("api-key");
  }

  /** The key in use, without the space and quotes that pasting adds; empty when there is none. */
  public static String cleaned(Host host) {
    String key = fromVariable(host);
    // An MCP client that lacks the variable may pass its reference on as it is written.
    String stored = key.isEmpty() || isReference(key) ? stored(host) : "";
    return stored.isEmpty() ? key : stored;
  }

  /** Both keys, since the one that is not in use is still a secret. Either may be empty. */
  public static List<String> known(Host host) {
    return List.of(fromVariable(host), stored(host));
  }

  /** The stored key; empty when there is none that can be read. */
  public static String stored(Host host) {
    try {
      Path file = file(host);
      return Files.isRegularFile(file) ? trimmed(Disk.text(Disk.read(file, 1 << 20), "")) : "";
    } catch (Failure unreadable) {
      // Error messages are blanked through here, so this must not fail. require() reports it.
      return "";
    }
  }

  private static String fromVariable(Host host) {
    return trimmed(Objects.requireNonNullElse(host.env(VARIABLE), ""));
  }

  private static boolean isReference(String key) {
    return "${%".indexOf(key.charAt(0)) >= 0;
  }

  private static String trimmed(String key) {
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
    String hint =
        "Get a key at " + PAGE + " and set " + VARIABLE + ", or run \"pplx login --api\".";
    if (key.isEmpty()) {
      throw Failure.setup(
              Files.exists(file(host))
                  ? file(host) + " holds no key that can be read."
                  : VARIABLE + " is not set, and no key is stored.",
              hint)
          .because(Reason.BAD_KEY);
    }
    return checked(key, key.equals(fromVariable(host)) ? VARIABLE : file(host).toString(), hint);
  }

  /** The key without padding, or a set-up error that names its {@code source} but not the key. */
  public static String checked(String typed, String source, String hint) {
    String key = trimmed(typed);
    String fault = null;
    if (key.isEmpty()) {
      fault = " is empty.";
    } else if (isReference(key)
        || key.startsWith("<")
        || key.endsWith("...")
        || key.endsWith("…")
        || key.startsWith("pplx-xxxxxxxx")) {
      fault =
          " holds a placeholder, not a key: an example was copied, or a variable was not expanded.";
    } else {
      for (char c : key.toCharArray()) {
        fault =
            c <= ' ' || c > '~' ? " holds a space or another character that no key has." : fault;
      }
    }
    if (fault != null) {
      throw Failure.setup(source + fault, hint).because(Reason.BAD_KEY);
    }
    return key;
  }

  /** The text without the variable's key and without the stored one. */
  public static String hide(String text, Host host) {
    return hide(hide(text, fromVariable(host)), stored(host));
  }

  /** The text without the key. Something too short to be a key is left, as it may be a word. */
  public static String hide(String text, String key) {
    return key.length() < 8 ? text : text.replace(key, HIDDEN);
  }

  public static Options hide(Options options, Host host) {
    String system = options.system();
    return system == null ? options : options.edit().system(hide(system, host)).build();
  }

  /** The question without either key, which a piped log or an attached file may hold. */
  public static Question hide(Question question, Host host) {
    List<Message> messages = new ArrayList<>();
    for (Message message : question.messages()) {
      messages.add(new Message(message.role(), hide(message.content(), host)));
    }
    List<Attachment> files = new ArrayList<>();
    for (Attachment file : question.files()) {
      // Latin-1 keeps every byte, and needs no more room than they do.
      boolean isText = List.of(Attachments.TEXT, Attachments.RTF).contains(file.mediaType());
      String bytes = isText ? new String(file.content(), ISO_8859_1) : "";
      String hidden = hide(bytes, host);
      files.add(
          hidden.equals(bytes)
              ? file
              : new Attachment(file.name(), file.mediaType(), hidden.getBytes(ISO_8859_1)));
    }
    return question
        .edit()
        .text(hide(question.text(), host))
        .options(hide(question.options(), host))
        .messages(messages)
        .files(files)
        .build();
  }
}
