package tests.support;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import lib.host.Host;
import lib.host.Subprocess;

/** What some tests need beyond the checkout. */
public final class Needs {
  private Needs() {}

  /** The first of these programs on the PATH. Without one the test is skipped, or fails in CI. */
  public static Path program(String... names) {
    var found =
        Arrays.stream(names)
            .flatMap(name -> Subprocess.find(Host.system(), name).stream())
            .findFirst();
    var missing = "needs " + String.join(" or ", names) + " on the PATH";
    assertTrue(found.isPresent() || System.getenv("CI") == null, missing);
    assumeTrue(found.isPresent(), missing);
    return found.orElseThrow();
  }

  /** A file or folder among the real recordings, which are not ours to ship. */
  public static Path recording(String path) {
    var folder = System.getenv("PPLX_RECORDINGS");
    assumeTrue(folder != null && !folder.isBlank(), "PPLX_RECORDINGS is not set");
    return Path.of(folder, path);
  }

  /** The root of the checkout, from anywhere inside it. */
  public static Path checkout() {
    var folder = Path.of("").toAbsolutePath();
    while (!Files.exists(folder.resolve("tests/run.java"))) {
      folder = Objects.requireNonNull(folder.getParent(), "run the tests from the checkout");
    }
    return folder;
  }
}
