package lib.store;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import lib.core.Failure;
import lib.host.Disk;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** What every stored JSON file shares: a format version, and how damage is reported. */
final class Stored {
  static final int FORMAT = 1;

  private Stored() {}

  /** The file's object, or absent if there is no such file. */
  static Json read(Path file) {
    return parse(file, bytes(file));
  }

  /** Null if there is no such file. */
  static byte @Nullable [] bytes(Path file) {
    try (InputStream in = file.toFile().exists() ? new FileInputStream(file.toFile()) : null) {
      return in == null ? null : in.readAllBytes();
    } catch (IOException e) {
      if (!Files.exists(file)) {
        return null;
      }
      throw Failure.setup("Cannot read " + file + ".", "Check its owner and permissions.");
    }
  }

  static Json parse(Path file, byte @Nullable [] content) {
    try {
      Json json = content == null ? Json.ABSENT : Json.parse(content);
      if (content != null && !json.isObject()) {
        throw damaged(file, "it is not a JSON object");
      }
      if (json.get("format").number(FORMAT) > FORMAT) {
        throw Failure.setup(file + " was written by a newer pplx.", "Update pplx.");
      }
      return json;
    } catch (Json.Malformed e) {
      throw damaged(file, String.valueOf(e.getMessage()));
    }
  }

  static void write(Path file, byte[] content) {
    write(file, content, false);
  }

  static void write(Path file, byte[] content, boolean durably) {
    try {
      if (durably) {
        Disk.writeDurably(file, content);
      } else {
        Disk.write(file, content);
      }
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  static Failure damaged(Path file, String why) {
    return Failure.setup(
        file + " is damaged: " + why + ".",
        "Mend or remove that file; pplx will not overwrite it.");
  }

  static Failure unwritable(Path file, IOException e) {
    return Failure.setup(
            "Cannot write " + file + ": " + Disk.reason(e) + ".",
            "Free some space, or point PPLX_HOME at a folder you can write to.")
        .causedBy(e);
  }

  /** The names in a folder that end so; none if there is no folder. */
  static List<File> list(Path folder, String ending) {
    File[] files = folder.toFile().listFiles((_, name) -> name.endsWith(ending));
    if (files == null && Files.isDirectory(folder)) {
      throw Failure.setup("Cannot list " + folder + ".", "Check its owner and permissions.");
    }
    return files == null ? List.of() : List.of(files);
  }
}
