package lib.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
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
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the files that go with a question. */
public final class Attachments {
  public static final String TEXT = "text/plain";
  public static final String RTF = "application/rtf";

  private static final int MAX_FILES = 30;
  private static final int MAX_BYTES = 50 << 20;

  /** Enough to hold a PDF's header, which may come after other bytes. */
  private static final int HEAD_BYTES = 1024;

  /** A kind of image or document, with the pattern of its first bytes, read as Latin-1. */
  private record DocumentType(List<String> endings, String mediaType, String signature) {
    boolean names(String fileName) {
      String name = fileName.toLowerCase(Locale.ROOT);
      return endings.stream().anyMatch(ending -> name.endsWith("." + ending));
    }
  }

  private static final DocumentType PDF =
      new DocumentType(List.of("pdf"), "application/pdf", "%PDF-");
  private static final DocumentType DOC =
      new DocumentType(List.of("doc"), "application/msword", "\\xD0\\xCF\\x11\\xE0");
  private static final DocumentType DOCX =
      new DocumentType(
          List.of("docx"),
          "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
          "PK\\x03\\x04");
  private static final List<DocumentType> FORMATS =
      List.of(
          new DocumentType(List.of("png"), "image/png", "\\x89PNG"),
          new DocumentType(List.of("jpg", "jpeg"), "image/jpeg", "\\xFF\\xD8\\xFF"),
          new DocumentType(List.of("gif"), "image/gif", "GIF8[79]a"),
          new DocumentType(List.of("webp"), "image/webp", "(?s)RIFF.{4}WEBP"),
          PDF,
          DOC,
          DOCX,
          new DocumentType(List.of("rtf"), RTF, "\\{\\\\rtf"));

  private Attachments() {}

  /** Images and documents are known by their content. Anything else must be UTF-8 text. */
  public static List<Attachment> read(List<Path> files) {
    List<Attachment> attachments = new ArrayList<>();
    for (Path file : files) {
      byte[] content = BoundedInput.read(file, MAX_BYTES);
      if (content.length == 0) {
        throw Failure.usage(file + " is empty.", "Check the path.");
      }
      String name = String.valueOf(file.getFileName());
      Optional<Attachment> document = document(name, content);
      if (document.isEmpty() && FORMATS.stream().anyMatch(format -> format.names(name))) {
        throw Failure.usage(
            file + " does not hold the image or document that its name says.",
            "Check that it is whole. If it is text, give it a name that ends in .txt.");
      }
      attachments.add(document.orElseGet(() -> new Attachment(name, TEXT, text(file, content))));
      checkLimits(attachments);
    }
    return attachments;
  }

  /** Refuses more than one question can take. */
  public static void checkLimits(List<Attachment> files) {
    if (files.size() > MAX_FILES) {
      throw Failure.usage("More than " + MAX_FILES + " files.", "Attach fewer.");
    }
    if (files.stream().mapToLong(file -> file.content().length).sum() > MAX_BYTES) {
      throw Failure.usage("The files are over 50 MiB together.", "Attach less.");
    }
  }

  /**
   * The content under its real type, if it is an image or a document. A wrong name gets the right
   * ending added, since Perplexity also goes by that.
   */
  public static Optional<Attachment> document(String name, byte[] content) {
    String head = new String(content, 0, Math.min(content.length, HEAD_BYTES), ISO_8859_1);
    for (DocumentType format : FORMATS) {
      if ((Pattern.compile(format.signature()).matcher(head).lookingAt()
              && isWordIfContainer(format, content))
          || (format.equals(PDF) && PDF.names(name) && head.contains(PDF.signature()))) {
        String fitting = format.names(name) ? name : name + "." + format.endings().getFirst();
        return Optional.of(new Attachment(fitting, format.mediaType(), content));
      }
    }
    return Optional.empty();
  }

  /** Word shares its two containers with spreadsheets and much else, so look for its own part. */
  private static boolean isWordIfContainer(DocumentType format, byte[] content) {
    if (!format.equals(DOC) && !format.equals(DOCX)) {
      return true;
    }
    byte[] part =
        format.equals(DOC) ? "WordDocument".getBytes(UTF_16LE) : "word/document".getBytes(UTF_8);
    for (int at = 0; at + part.length <= content.length; at++) {
      if (content[at] == part[0]
          && Arrays.equals(content, at, at + part.length, part, 0, part.length)) {
        return true;
      }
    }
    return false;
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
              + String.join(
                  ", ",
                  FORMATS.stream().flatMap(format -> format.endings().stream()).sorted().toList())
              + ".");
    }
  }
}
