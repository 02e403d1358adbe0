package tests.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;

/** A class archive for the processes that tests start, which halves the time that each takes. */
final class SharedClasses {
  private static List<String> options;

  private SharedClasses() {}

  static synchronized List<String> options() {
    if (options == null) {
      options = List.of();
      try {
        var folder = Files.createTempDirectory("pplx-classes");
        var archive = folder.resolve("classes.jsa");
        folder.toFile().deleteOnExit();
        archive.toFile().deleteOnExit();
        var sandbox = new Sandbox(folder);
        sandbox.env.put("PERPLEXITY_API_KEY", "pplx-training");
        sandbox.env.put("PPLX_HOME", "/dev/null/nowhere");
        sandbox.jvmOptions.add("-XX:ArchiveClassesAtExit=" + archive);
        sandbox.start("api", "--max-retries", "0", "a question").finish();
        options = List.of("-XX:SharedArchiveFile=" + archive);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return options;
  }
}
