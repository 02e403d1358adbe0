package lib.mac;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lib.core.Failure;
import lib.core.Text;
import lib.host.Subprocess;

/** An installed app. */
public record AppBundle(Path folder, String id) {
  private static final Pattern ID =
      Pattern.compile("<key>CFBundleIdentifier</key>\\s*<string>([^<]*)</string>");

  /** The apps whose names start so, the user's own first. Reads a few small files. */
  public static List<AppBundle> installed(MacOs mac, String name) {
    List<AppBundle> found = new ArrayList<>();
    for (Path applications : mac.applicationFolders()) {
      String[] names = Objects.requireNonNullElse(applications.toFile().list(), new String[0]);
      Arrays.sort(names);
      for (String app : names) {
        if (app.startsWith(name) && app.endsWith(".app")) {
          read(mac, applications.resolve(app)).ifPresent(found::add);
        }
      }
    }
    return found;
  }

  private static Optional<AppBundle> read(MacOs mac, Path app) {
    try {
      Path folder = app.toRealPath();
      String info = new String(Files.readAllBytes(folder.resolve("Contents/Info.plist")), UTF_8);
      Matcher xml = ID.matcher(info);
      Optional<String> id =
          xml.find()
              ? Optional.of(xml.group(1).strip())
              // The file may be in Apple's binary format.
              : mac.preference(folder.resolve("Contents/Info").toString(), "CFBundleIdentifier");
      return id.map(value -> new AppBundle(folder, value));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** This user's copy of the app itself, not one of the helpers deeper in its folder. */
  public Optional<ProcessHandle> process() {
    String programs = folder.resolve("Contents/MacOS") + "/";
    Optional<String> me = ProcessHandle.current().info().user();
    return ProcessHandle.allProcesses()
        .filter(process -> {
          ProcessHandle.Info info = process.info();
          return info.command().orElse("").startsWith(programs) && info.user().equals(me);
        })
        // Any other program in that folder is one that the app started.
        .min(Comparator.comparing(process -> process.info().startInstant().orElse(Instant.MAX)));
  }

  /** Starts the app, or brings back its window, or hands it a URL; all without taking focus. */
  public void open(MacOs mac, String... urls) {
    Subprocess open =
        mac.run(
            "open",
            Stream.concat(Stream.of("-g", "-a", folder.toString()), Stream.of(urls))
                .toArray(String[]::new));
    if (open.exitCode() != 0) {
      throw Failure.setup(
          "macOS could not open " + folder + ": " + Text.brief(open.err(), 200),
          "Open the app once yourself. Over SSH, someone must be logged in at the Mac's screen.");
    }
  }
}
