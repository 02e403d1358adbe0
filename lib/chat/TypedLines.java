package lib.chat;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import lib.client.Client;
import lib.core.Failure;
import lib.core.Text;
import lib.host.ApiKey;
import lib.host.Disk;
import lib.host.Host;
import lib.host.Json;
import lib.store.Setting;
import lib.store.Settings;

/** The messages typed into earlier chats, one JSON string a line, while history is on. */
final class TypedLines {
  private static final int MAX_LINES = 500;
  private static final int MAX_CHARS = 10_000;
  private static final int MAX_BYTES = 32 << 20;

  private final Host host;
  private final Settings settings;
  private final Path file;

  TypedLines(Host host, Client client) {
    this.host = host;
    settings = client.settings();
    file = client.runs().typedLines();
  }

  List<String> load() {
    try {
      return new String(Disk.read(file, MAX_BYTES), UTF_8)
          .lines()
          .map(line -> Text.printable(Json.parseOrAbsent(line.getBytes(UTF_8)).text()))
          .filter(line -> !line.isBlank())
          .toList();
    } catch (Failure none) {
      return List.of();
    }
  }

  /** Reads the file afresh, since another chat or {@code history clear} may have changed it. */
  void add(String message) {
    try {
      if (message.isBlank()
          || message.length() > MAX_CHARS
          || !settings.isOn(Setting.HISTORY, true)) {
        return;
      }
      List<String> lines = new ArrayList<>(load());
      String line = ApiKey.hide(message, host);
      lines.remove(line);
      lines.add(line);
      String text =
          lines.stream()
              .skip(Math.max(0, lines.size() - MAX_LINES))
              .map(kept -> Json.write(kept) + "\n")
              .collect(Collectors.joining());
      Disk.write(file, text.getBytes(UTF_8));
    } catch (IOException | Failure _) {
      // Saving the answer meets the same trouble, and reports it.
    }
  }
}
