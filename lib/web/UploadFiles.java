package lib.web;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import lib.core.Attachment;
import lib.core.Failure;
import lib.host.Disk;

/**
 * Attachments as private temporary files, for the browser to read. Handed to Playwright as bytes,
 * 50 MiB take over half a minute.
 */
final class UploadFiles implements AutoCloseable {
  private final Path scratch;
  private final List<Path> folders = new ArrayList<>();

  UploadFiles(Path scratch) {
    this.scratch = scratch;
  }

  /** Each in a folder of its own, since two may share a name. */
  Path add(Attachment file) {
    String name = file.name().replaceAll("[/\\\\:\\p{Cntrl}]", "_");
    // The browser and the site tell a file's kind by its ending, and know few endings for text.
    boolean needsEnding =
        file.mediaType().equals("text/plain") && !name.matches("(?i).*\\.(txt|md|csv)");
    try {
      Path folder = Files.createTempDirectory(scratch, "upload");
      folders.add(folder);
      return Files.write(folder.resolve(needsEnding ? name + ".txt" : name), file.content());
    } catch (IOException e) {
      throw Failure.setup(
              "Cannot copy " + name + " for the browser: " + Disk.reason(e) + ".",
              "Free some space in PPLX_HOME.")
          .causedBy(e);
    }
  }

  @Override
  public void close() {
    folders.forEach(Workspace::discard);
  }
}
