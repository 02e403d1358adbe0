package lib.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import lib.core.Failure;
import lib.host.Disk;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** The user's settings. Read afresh each time, so that a running server follows a change. */
public final class Settings {
  private final Path home;
  private final Path file;
  private byte @Nullable [] lastRead;
  private Map<Setting, String> lastValues = Map.of();

  public Settings(Path home) {
    this.home = home;
    file = home.resolve("settings.json");
  }

  /** Every setting that is set. A slip in the file is an error: it might be the budget. */
  public synchronized Map<Setting, String> all() {
    byte[] content = Stored.bytes(file);
    if (!Arrays.equals(content, lastRead)) {
      lastValues = Collections.unmodifiableMap(parse(Stored.parse(file, content)));
      lastRead = content;
    }
    return lastValues;
  }

  private Map<Setting, String> parse(Json json) {
    Map<Setting, String> values = new TreeMap<>();
    for (Map.Entry<String, Json> field : json.fields().entrySet()) {
      Object value = field.getValue().value();
      if (value != null && !field.getKey().equals("format")) {
        try {
          Setting setting = Setting.named(field.getKey());
          values.put(
              setting, setting.normalise(value instanceof String text ? text : Json.write(value)));
        } catch (Failure slip) {
          throw Stored.damaged(file, slip.getMessage().replaceFirst("\\.$", ""));
        }
      }
    }
    return values;
  }

  public @Nullable String get(Setting setting) {
    return all().get(setting);
  }

  public boolean isOn(Setting setting, boolean otherwise) {
    String value = get(setting);
    return value == null ? otherwise : value.equals("on");
  }

  /** Null unsets it. */
  public void set(Setting setting, @Nullable String typed) {
    String value = typed == null ? null : setting.normalise(typed);
    try {
      FolderLock.hold(
          home,
          () -> {
            Map<Setting, String> values = new TreeMap<>(all());
            values.compute(setting, (_, _) -> value);
            Map<String, Object> json = Json.object("format", Stored.FORMAT);
            values.forEach((name, text) -> json.put(name.key(), text));
            Disk.writeDurably(file, (Json.pretty(json) + "\n").getBytes(UTF_8));
            return values;
          });
    } catch (IOException e) {
      throw Stored.unwritable(file, e);
    }
  }
}
