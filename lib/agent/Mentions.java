package lib.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lib.agent.Folder.VisiblePath;
import lib.core.Attachment;
import lib.core.Attachments;
import lib.core.Failure;
import lib.core.Question;
import lib.core.Text;
import lib.host.Host;

/** Puts the files that a question names with {@code @} into it, under agent mode's rules. */
public final class Mentions {
  /** A turn on the web app holds 40,000 characters, and its models only skim an attachment. */
  private static final int INLINE_CHARS = 32_000;

  private static final Pattern MENTION =
      Pattern.compile("(?<![^\\s(])@(?:\"([^\"\\n]{1,1000})\"|([^\\s\"]{1,1000}))");

  private Mentions() {}

  /** Tells {@code report} of each file that goes along, and of each path that names none. */
  public static Question attach(Host host, Question question, Consumer<String> report) {
    Set<String> paths = new LinkedHashSet<>();
    Matcher mention = MENTION.matcher(question.text());
    Set<String> seen = new HashSet<>();
    List<String> lines = new ArrayList<>();
    while (mention.find()) {
      String typed = Objects.requireNonNullElse(mention.group(1), mention.group(2));
      if (seen.add(typed)) {
        String path = exists(host, typed) ? typed : withoutPunctuation(typed);
        if (exists(host, path)) {
          paths.add(path);
        } else if (path.matches("[\\w./~-]*[./]\\w+") && lines.size() < 5) {
          lines.add("@" + path + " is not a file here, so it goes as plain text.");
        }
      }
    }
    Question whole = paths.isEmpty() ? question : with(host, question, paths, lines);
    lines.forEach(report);
    return whole;
  }

  private static Question with(
      Host host, Question question, Set<String> paths, List<String> lines) {
    Folder folder = new Folder(host);
    StringBuilder text = new StringBuilder(question.text());
    List<Attachment> files = new ArrayList<>(question.files());
    for (String path : paths) {
      try {
        VisiblePath entry = folder.find(host.path(path).toString());
        Optional<Attachment> document =
            entry.isFolder() ? Optional.empty() : folder.document(entry);
        if (document.isPresent()) {
          files.add(document.get());
          Attachments.checkLimits(files);
          lines.add("Sending " + entry.path() + " as it is");
          continue;
        }
        String content = entry.isFolder() ? Wording.fileList(folder, entry) : folder.read(entry);
        if (content == null) {
          throw new Refused("it is not UTF-8 text, an image or a document");
        }
        if (entry.isFolder()
            || content.isEmpty()
            || text.length() + content.length() < INLINE_CHARS) {
          text.append(entry.isFolder() ? "\n\nThe files in " : "\n\nThe file ")
              .append(entry.path())
              .append(":\n")
              .append(Wording.fenced(Text.printable(content)));
        } else {
          files.add(new Attachment(entry.name(), Attachments.TEXT, content.getBytes(UTF_8)));
        }
        Attachments.checkLimits(files);
        lines.add("Sending " + (entry.isFolder() ? "the names in " : "") + entry.path());
      } catch (Refused refused) {
        throw Failure.usage(
            "@" + path + " cannot be sent: " + refused.getMessage() + ".",
            "Leave out the @, or attach it on purpose with: pplx -f FILE");
      }
    }
    return question.edit().text(text.toString()).files(files).holdsLocalFiles(true).build();
  }

  private static String withoutPunctuation(String typed) {
    int end = typed.length();
    while (end > 0 && ".,;:!?)'".indexOf(typed.charAt(end - 1)) >= 0) {
      end--;
    }
    return typed.substring(0, end - (typed.startsWith("'s", end - 2) ? 2 : 0));
  }

  private static boolean exists(Host host, String typed) {
    try {
      return !typed.isEmpty() && Files.exists(host.path(typed), LinkOption.NOFOLLOW_LINKS);
    } catch (Failure unusable) {
      return false;
    }
  }
}
