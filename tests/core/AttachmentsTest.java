package tests.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import lib.core.Attachments;
import lib.core.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AttachmentsTest {
  @TempDir Path folder;

  private String attach(String name, String bytes) throws IOException {
    var file = Files.writeString(folder.resolve(name), bytes, ISO_8859_1);
    var sent = Attachments.read(List.of(file)).getFirst();
    return sent.name() + " " + sent.mediaType();
  }

  @Test
  void theContentDecidesTheType() throws IOException {
    assertEquals("scan.png.pdf application/pdf", attach("scan.png", "%PDF-1.7"));
    assertEquals("a.png.jpg image/jpeg", attach("a.png", "\u00ff\u00d8\u00ff\u00e0"));
    assertEquals("a.jpg.webp image/webp", attach("a.jpg", "RIFF\n\0\0\0WEBP"));
    assertEquals("shot.png image/png", attach("shot", "\u0089PNG\r\n"));
    assertEquals("a.JPEG image/jpeg", attach("a.JPEG", "\u00ff\u00d8\u00ff\u00e0"));
    assertEquals("a.doc.rtf application/rtf", attach("a.doc", "{\\rtf1 hi}"));
    assertEquals("a.pdf application/pdf", attach("a.pdf", "\n\n%PDF-1.4"));
    assertEquals("a.md text/plain", attach("a.md", "A PDF starts with %PDF-."));
    assertTrue(
        attach("a.doc", "PK\3\4 word/document.xml").startsWith("a.doc.docx application/vnd"));
  }

  @Test
  void aFileThatIsNotWhatItsNameSaysIsRefused() {
    for (var name : List.of("a.pdf", "a.png", "a.docx")) {
      for (var bytes : List.of("<html>Not found</html>", "PK\3\4 xl/workbook.xml \u00ff")) {
        var failure = assertThrows(Failure.class, () -> attach(name, bytes));
        assertTrue(failure.getMessage().contains("that its name says"), failure::getMessage);
      }
    }
  }
}
