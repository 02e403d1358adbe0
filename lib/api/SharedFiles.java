package lib.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.core.Text;
import lib.host.Disk;
import lib.host.Json;

/** Saves the files that a run delivers, whose content is never in its reply. */
final class SharedFiles {
  private static final int LARGEST_BYTES = 100 << 20;

  /** Short enough for any file system, even at four bytes a character. */
  private static final int LONGEST_NAME = 60;

  /** An empty file among a run's, while another of them is still to be fetched. */
  private static final String OWED = ".owed";

  private final ApiCaller caller;
  private final Path home;
  private final StopSignal stop;
  private boolean owes;

  SharedFiles(ApiCaller caller, Path home, StopSignal stop) {
    this.caller = caller;
    this.home = home;
    this.stop = stop;
  }

  /** Whether a download failed, so that the run is worth another look. */
  static boolean areOwed(Path home, String runId) {
    return Files.exists(folder(home, runId).resolve(OWED));
  }

  private static Path folder(Path home, String runId) {
    return home.resolve("files").resolve(safe(runId));
  }

  /** Takes a run's {@code share_file} items, and returns a note on what became of each. */
  List<String> save(String runId, List<Json> items) {
    List<String> notes = new ArrayList<>();
    Map<String, String> namesById = new LinkedHashMap<>();
    boolean unnamed = false;
    for (Json item : items) {
      Json error = item.get("error");
      String why = error.isObject() ? error.get("message").text() : error.text();
      if (error.isObject() || !why.isEmpty()) {
        notes.add(
            "The run could not deliver a file: "
                + Text.brief(item.get("filename").text() + " " + why, 300));
      } else if (item.get("file_id").text().isEmpty()) {
        unnamed = true;
      } else {
        namesById.put(item.get("file_id").text(), item.get("filename").text());
      }
    }
    String files = AgentRun.path(runId) + "/files";
    if (unnamed || namesById.containsValue("")) {
      try {
        for (Json file : caller.json(ApiCall.get(files), stop).get("data").items()) {
          namesById.put(file.get("id").text(), file.get("filename").text());
        }
      } catch (Failure failure) {
        notes.add(unsaved("a file", files, failure));
      }
    }
    Set<String> taken = new HashSet<>();
    namesById.forEach((id, given) -> {
      String name = safe(given);
      for (int n = 2; !taken.add(name.toLowerCase(Locale.ROOT)); n++) {
        name = n + "-" + safe(given);
      }
      Path file = folder(home, runId).resolve(name);
      String path = files + "/" + URLEncoder.encode(id, UTF_8) + "/content";
      try {
        // One that an earlier look saved may have been edited since.
        notes.add(
            Files.exists(file) || download(ApiCall.get(path), file)
                ? "The run made a file, which is saved as " + file
                : "The run made "
                    + name
                    + ", which is over 100 MiB. With your API key, get it from "
                    + caller.network().base()
                    + path);
      } catch (Failure failure) {
        notes.add(unsaved(name, path, failure));
      }
    });
    if (!items.isEmpty()) {
      recordDebt(folder(home, runId).resolve(OWED), notes);
    }
    return notes.isEmpty() && unnamed
        ? List.of("The run made a file, but Perplexity lists none.")
        : notes;
  }

  private void recordDebt(Path mark, List<String> notes) {
    try {
      if (owes) {
        Disk.writeDurably(mark, new byte[0]);
        notes.add("Showing this answer again tries the download again.");
      } else {
        Files.deleteIfExists(mark);
      }
    } catch (IOException e) {
      notes.add("Cannot write " + mark + ": " + Disk.reason(e) + ".");
    }
  }

  /** False if the file is too large, which no later try would change. */
  private boolean download(ApiCall call, Path file) {
    byte[] content;
    try (ApiReply reply = caller.send(call, stop)) {
      content = reply.upTo(LARGEST_BYTES + 1);
    } catch (Refusal refusal) {
      throw refusal.toFailure();
    } catch (IOException e) {
      throw caller.unanswered(call, e, stop);
    }
    if (content.length > LARGEST_BYTES) {
      return false;
    }
    try {
      Disk.writeDurably(file, content);
      return true;
    } catch (IOException e) {
      throw Failure.setup("Cannot write " + file + ": " + Disk.reason(e) + ".", "").causedBy(e);
    }
  }

  /** The text is worth having without the file. A stop leaves both to be collected later. */
  private String unsaved(String name, String path, Failure failure) {
    if (stop.requested()) {
      throw Failure.interrupted().withFate(Failure.Fate.RUNNING).causedBy(failure);
    }
    owes = true;
    return "The run made "
        + name
        + ", which could not be saved. "
        + failure.getMessage()
        + " With your API key, get it from "
        + caller.network().base()
        + path;
  }

  /** The run chose the name, so it may be a path, a hidden file or an option. */
  private static String safe(String given) {
    String name =
        given
            .substring(Math.max(given.lastIndexOf('/'), given.lastIndexOf('\\')) + 1)
            .replaceAll("[^\\p{L}\\p{N}._-]", "_");
    int excess = Math.max(0, name.codePointCount(0, name.length()) - LONGEST_NAME);
    name = name.substring(name.offsetByCodePoints(0, excess)).replaceFirst("^[.-]+", "");
    return name.isEmpty() ? "file" : name;
  }
}
