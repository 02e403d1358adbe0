package lib.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import lib.host.CodeOrigin;
import lib.host.Host;
import lib.host.Invocation;

/**
 * A launcher script of ours. Its code lies in a hidden folder beside it, so that it depends on
 * neither the checkout, JBang's cache nor PPLX_HOME.
 *
 * @param build names the code and the JVM. Some JDKs run an AOT cache's old classes in place of a
 *     changed jar's, so a jar and its cache never change: new code gets a new folder.
 */
public record Launcher(Path file, String mainClass, String build) {
  private static final Pattern MARK =
      Pattern.compile("(?m)^(?:#|@rem) pplx-launcher ([\\w.]+) ([0-9a-f]+-[0-9a-f]+)\\r?$");

  /** The launcher in this file; empty if it is anything else, even a link to one. */
  public static Optional<Launcher> at(Path file) {
    if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      return Optional.empty();
    }
    try (InputStream in = Files.newInputStream(file)) {
      Matcher mark = MARK.matcher(new String(in.readNBytes(200), UTF_8));
      return mark.find()
          ? Optional.of(new Launcher(file, mark.group(1), mark.group(2)))
          : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** The words that start it from another program. */
  public List<String> command(String... arguments) {
    List<String> command = new ArrayList<>(Host.isWindows() ? List.of("cmd", "/c") : List.of());
    command.add(file.toString());
    command.addAll(List.of(arguments));
    return command;
  }

  /** Whether it runs the code in these jars. */
  public boolean runs(List<Path> classPath) {
    return classPath.equals(List.of(jar())) || build.startsWith(AppJar.fingerprint(classPath));
  }

  /** What a user types to start it. */
  public String name() {
    return file.getFileName().toString().replaceFirst("\\.cmd$", "");
  }

  /** Which of the six scripts it runs, such as {@code pplx} or {@code api}. */
  public String script() {
    return mainClass.substring(mainClass.lastIndexOf('.') + 1);
  }

  /** Where its code came from; empty if that was not known, or if its jar is gone. */
  public Optional<CodeOrigin> origin() {
    try (ZipFile code = new ZipFile(jar().toFile())) {
      ZipEntry named = code.getEntry(CodeOrigin.RESOURCE);
      return named == null
          ? Optional.empty()
          : Optional.of(CodeOrigin.read(code.getInputStream(named)));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Holds this launcher's builds. */
  Path builds() {
    return file.resolveSibling("." + file.getFileName() + "-files");
  }

  Path folder() {
    return builds().resolve(build);
  }

  public Path jar() {
    return folder().resolve("app.jar");
  }

  public Path cache() {
    return folder().resolve("app.aot");
  }

  /** The script for macOS and Linux. Until Java starts it uses only the shell's own commands. */
  public String shellScript(Path java, boolean linux) {
    // In the C locale a JVM on Linux destroys every non-ASCII argument and path.
    String locale =
        "case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac\n";
    String source = origin().map(origin -> origin.script(script())).orElse(script() + ".java");
    String reinstall =
        "jbang %s install --dir %s --name %s"
            .formatted(
                Invocation.quoted(source),
                quoted(Objects.requireNonNull(file.getParent())),
                name());
    return """
    #!/bin/sh
    # pplx-launcher %s %s
    # Written by "install". "update" replaces it, and "uninstall" removes it.
    pplx_java=%s
    pplx_build=%s
    if [ ! -x "$pplx_java" ]; then
      for pplx_java in "${JAVA_HOME:-}/bin/java" "$(command -v java)" ""; do
        "$pplx_java" -version 2>&1 | grep -qE 'version "(2[5-9]|[3-9][0-9])' && break
      done
    fi
    if [ -z "$pplx_java" ] || [ ! -f "$pplx_build/app.jar" ]; then
      echo "error: The JDK or the files that this launcher was installed with are gone." >&2
      printf '%%s\\n' %s >&2
      exit 2
    fi
    pplx_cache=%s
    # Java refuses a cache beside the user's own options for class sharing, which a file may hold.
    case " ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}" in
      *-Xshare* | *Archive* | *ClassList* | *OptionsFile* | *" @"*) pplx_cache= ;;
    esac
    %sexec "$pplx_java" %s \\
      ${pplx_cache:+"-XX:AOTCache=$pplx_build/$pplx_cache"} -D%s="$0" -cp "$pplx_build/app.jar" %s "$@"
    """
        .formatted(
            mainClass,
            build,
            quoted(java),
            quoted(folder()),
            Invocation.quoted("Install it again: " + reinstall),
            Files.exists(cache()) ? cache().getFileName() : "",
            linux ? locale : "",
            String.join(" ", Jvm.OPTIONS),
            Invocation.LAUNCHER,
            mainClass);
  }

  /**
   * The script for Windows. It is read in the console's code page, so the paths that may hold a
   * user's name are left for cmd to fill in.
   */
  public String batchScript(Path java, Path userHome) {
    String home = java.startsWith(userHome) ? "%USERPROFILE%\\" : "";
    String program =
        home + (home.isEmpty() ? java : userHome.relativize(java)).toString().replace("%", "%%");
    String files = "%~dp0" + builds().getFileName() + "\\" + build + "\\";
    return """
    @rem pplx-launcher %s %s
    @setlocal
    @set "pplx_java=%s"
    @if not exist "%%pplx_java%%" set "pplx_java=%%JAVA_HOME%%\\bin\\java.exe"
    @"%%pplx_java%%" %s %s"-D%s=%%~f0" -cp "%sapp.jar" %s %%*
    """
        .formatted(
            mainClass,
            build,
            program,
            String.join(" ", Jvm.OPTIONS),
            Files.exists(cache()) ? "\"-XX:AOTCache=" + files + "app.aot\" " : "",
            Invocation.LAUNCHER,
            files,
            mainClass)
        .replace("\n", "\r\n");
  }

  private static String quoted(Path path) {
    return Invocation.quoted(path.toString());
  }
}
