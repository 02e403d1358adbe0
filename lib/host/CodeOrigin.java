package lib.host;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Where a copy of pplx came from, and so where JBang finds its scripts.
 *
 * @param place a clone's absolute path, or a catalog as JBang takes it after the {@code @}
 */
public record CodeOrigin(String place) {
  /** The file in which a published jar, or a launcher's, names its origin. */
  public static final String RESOURCE = "META-INF/pplx-origin";

  /** JBang does not tell a script where its sources are, so whoever starts JBang sets this. */
  static final String PROPERTY = "pplx.origin";

  public static CodeOrigin catalog(String reference) {
    return new CodeOrigin(reference);
  }

  public static CodeOrigin clone(Path folder) {
    return new CodeOrigin(folder.toAbsolutePath().normalize().toString());
  }

  /** The running program's. What JBang compiled while in a clone is taken to be that clone. */
  public static Optional<CodeOrigin> ofThisProgram(Host host) {
    try (InputStream named = ClassLoader.getSystemResourceAsStream(RESOURCE)) {
      if (named != null) {
        return Optional.of(read(named));
      }
    } catch (IOException e) {
      return Optional.empty();
    }
    if (System.getProperty(PROPERTY) != null) {
      return Optional.of(new CodeOrigin(System.getProperty(PROPERTY)));
    }
    return Optional.of(clone(host.directory()))
        .filter(here -> isCompiledByJbang() && here.has("pplx"));
  }

  /** Reads the content of {@link #RESOURCE}. */
  public static CodeOrigin read(InputStream resource) throws IOException {
    return new CodeOrigin(Disk.text(resource.readAllBytes(), RESOURCE));
  }

  /**
   * Whether one of the six scripts is running as JBang compiled it. JBang keeps the jar in a folder
   * that is named after the script and a hash.
   */
  static boolean isCompiledByJbang() {
    return Pattern.compile(
            "[/\\\\](pplx|api|ui|mcp|caffeinate|dump)\\.java\\.\\p{XDigit}{32,}[/\\\\]")
        .matcher(System.getProperty("java.class.path", ""))
        .find();
  }

  /** Sets {@link #PROPERTY}, on Java's command line or on JBang's. */
  public String javaOption() {
    return "-D" + PROPERTY + "=" + place;
  }

  public boolean isClone() {
    return new File(place).isAbsolute();
  }

  /** Whether it is a clone that has this script. */
  public boolean has(String script) {
    return isClone()
        && Files.isRegularFile(Path.of(script(script)))
        && Files.isDirectory(Path.of(place, "lib", "cli"));
  }

  /** What JBang is given to run one of the six scripts, such as {@code pplx} or {@code api}. */
  public String script(String name) {
    return isClone() ? Path.of(place, name + ".java").toString() : name + "@" + place;
  }
}
