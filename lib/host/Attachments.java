package lib.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import lib.core.Attachment;
import lib.core.Failure;

/** Reads the files that go with a question. */
public final class Attachments {
  private static final int MAX_FILES = 30;
  private static final int MAX_BYTES = 50 << 20;
  private static final Map<String, String> MEDIA_TYPES =
      Map.of(
          "png", "image/png",
          "jpg", "image/jpeg",
          "jpeg", "image/jpeg",
          "gif", "image/gif",
          "webp", "image/webp",
          "pdf", "application/pdf",
          "doc", "application/msword",
          "docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
          "rtf", "application/rtf");

  private Attachments() {}

  /** Images and documents are known by their ending. Anything else must be UTF-8 text. */
  public static List<Attachment> read(List<Path> files) {
    if (files.size() > MAX_FILES) {
      throw Failure.usage("More than " + MAX_FILES + " files.", "Attach fewer.");
    }
    List<Attachment> attachments = new ArrayList<>();
    long total = 0;
    for (Path file : files) {
      byte[] content = Disk.read(file, MAX_BYTES);
      total += content.length;
      if (total > MAX_BYTES) {
        throw Failure.usage("The files are over 50 MiB together.", "Attach less.");
      }
      if (content.length == 0) {
        throw Failure.usage(file + " is empty.", "Check the path.");
      }
      String name = String.valueOf(file.getFileName());
      String type =
          MEDIA_TYPES.get(name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT));
      attachments.add(
          type != null && name.contains(".")
              ? new Attachment(name, type, content)
              : new Attachment(name, "text/plain", text(file, content)));
    }
    return attachments;
  }

  /** Checked as a stream, since 50 MiB as a string would take several times that. */
  private static byte[] text(Path file, byte[] content) {
    try (Reader text =
        new InputStreamReader(new ByteArrayInputStream(content), UTF_8.newDecoder())) {
      boolean marked = text.read() == '\uFEFF';
      text.transferTo(Writer.nullWriter());
      return marked ? Arrays.copyOfRange(content, 3, content.length) : content;
    } catch (IOException e) {
      throw Failure.usage(
          file + " is not UTF-8 text.",
          "Attach UTF-8 text, or one of: "
              + String.join(", ", new TreeSet<>(MEDIA_TYPES.keySet()))
              + ".");
    }
  }
}
