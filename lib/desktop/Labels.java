package lib.desktop;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import lib.core.Failure;
import lib.core.Names;
import lib.core.Text;
import lib.host.Disk;
import lib.host.Host;
import lib.host.Json;

/**
 * One app's words: the built-in file, with each key that the user's file has replaced. A word
 * matches exactly, or as a prefix when it ends in a star.
 */
final class Labels {
  private final Map<Label, List<String>> words = new EnumMap<>(Label.class);
  private final Path override;

  Labels(PerplexityApp app, Host host) {
    String name = app.name() + ".json";
    try (InputStream in = Objects.requireNonNull(Labels.class.getResourceAsStream(name))) {
      Json.parse(in.readAllBytes())
          .fields()
          .forEach((key, list) -> words.put(Names.parse(Label.class, key, "label"), list.texts()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    override = host.home().resolve("labels").resolve(name);
    if (Files.exists(override)) {
      readOverride();
    }
  }

  private void readOverride() {
    Json file;
    try {
      file = Json.parse(Disk.read(override, 1 << 20));
    } catch (Json.Malformed | Failure e) {
      throw unusable("" + e.getMessage()).causedBy(e);
    }
    if (!file.isObject()) {
      throw unusable("it is not a JSON object");
    }
    file.fields()
        .forEach((key, list) -> {
          Label label =
              words.keySet().stream()
                  .filter(known -> Names.of(known).equals(key))
                  .findFirst()
                  .orElseThrow(() -> unusable("\"" + Text.brief(key, 40) + "\" is not a key"));
          if (!list.isArray() || list.texts().stream().anyMatch(w -> stem(w).isBlank())) {
            throw unusable("\"" + key + "\" must be a list of words");
          }
          // A file may teach pplx more modes that spend credits, but never make it forget one.
          List<String> kept = label == Label.CREDIT_MODES ? of(label) : List.of();
          words.put(label, Stream.concat(kept.stream(), list.texts().stream()).distinct().toList());
        });
  }

  private Failure unusable(String why) {
    return Failure.setup(
        "Cannot use " + override + ": " + why + ".",
        "Mend or delete it. Without it, `pplx dump --labels` prints a file to start from.");
  }

  List<String> of(Label label) {
    return words.getOrDefault(label, List.of());
  }

  boolean match(Label label, String text) {
    return of(label).stream().anyMatch(word -> fits(word, text));
  }

  /**
   * The word, of any label, that the text matches; a prefix ends in an ellipsis if more follows.
   */
  Optional<String> knownPart(String text) {
    return words.values().stream()
        .flatMap(List::stream)
        .filter(word -> fits(word, text))
        .map(word -> stem(word).equals(text.strip()) ? stem(word) : stem(word) + "…")
        .findFirst();
  }

  Map<String, List<String>> all() {
    Map<String, List<String>> all = new LinkedHashMap<>();
    words.forEach((label, list) -> all.put(Names.of(label), list));
    return all;
  }

  private static boolean fits(String word, String text) {
    return word.endsWith("*") ? text.strip().startsWith(stem(word)) : text.strip().equals(word);
  }

  private static String stem(String word) {
    return word.endsWith("*") ? word.substring(0, word.length() - 1) : word;
  }
}
