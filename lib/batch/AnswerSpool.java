package lib.batch;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;
import lib.core.Answer;
import lib.core.Citation;
import lib.core.Failure;
import lib.host.AnswerJson;
import lib.host.Disk;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/**
 * Holds answers until their rows are written, since those of a large batch would not fit in memory.
 * Its file has no name once it is open, so not even a kill leaves text behind.
 */
final class AnswerSpool implements AutoCloseable {
  /** Where one answer lies. */
  record Place(long offset, int length) {}

  private final Path folder;
  private @Nullable FileChannel file;

  AnswerSpool(Path folder) {
    this.folder = folder;
  }

  synchronized Place put(Answer answer) {
    var fields = AnswerJson.of(answer);
    fields.put("citations", answer.citations().stream().map(AnswerSpool::bare).toList());
    ByteBuffer bytes = ByteBuffer.wrap(Json.bytes(fields));
    try {
      Place place = new Place(file().position(), bytes.remaining());
      while (bytes.hasRemaining()) {
        file().write(bytes);
      }
      return place;
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private static Object bare(Citation source) {
    return Json.with("index", source.index()).with("url", source.url());
  }

  synchronized Answer get(Place place) {
    ByteBuffer bytes = ByteBuffer.allocate(place.length());
    try {
      for (int count = 0; count >= 0 && bytes.hasRemaining(); ) {
        count = file().read(bytes, place.offset() + bytes.position());
      }
      return AnswerJson.read(Json.parse(bytes.array()));
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private FileChannel file() throws IOException {
    if (file == null) {
      file =
          FileChannel.open(
              Disk.makeFolder(folder)
                  .resolve("." + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp"),
              StandardOpenOption.CREATE_NEW,
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }
    return file;
  }

  private Failure unusable(IOException e) {
    return Failure.setup(
            "Cannot hold the answers in " + folder + ": " + Disk.reason(e) + ".",
            "Free some space, and run the command again.")
        .causedBy(e);
  }

  @Override
  public synchronized void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }
}
