package lib.mcpconfig;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import lib.host.Json;
import lib.mcpconfig.TomlReader.Statement;
import org.jspecify.annotations.Nullable;

/** TOML, in which one table is written anew and every other line stays. */
final class TomlDocument implements Document {
  private final String text;
  private final List<Statement> statements;

  TomlDocument(String text) {
    this.text = text;
    statements = TomlReader.read(text);
  }

  @Override
  public String text() {
    return text;
  }

  @Override
  public Json get(List<String> keys) {
    Map<String, Object> root = new LinkedHashMap<>();
    for (Statement statement : under(keys)) {
      if (statement.value() != null) {
        TomlReader.put(root, statement.keys(), statement.value());
      }
    }
    Json value = new Json(root);
    for (String key : keys) {
      value = value.get(key);
    }
    return value;
  }

  @Override
  public Document with(List<String> keys, Object table) {
    for (Statement statement : statements) {
      boolean above = statement.keys().size() < keys.size() && startsWith(keys, statement.keys());
      boolean repeated = text.startsWith("[[", statement.start());
      if ((above && (statement.value() != null || repeated))
          || (repeated && startsWith(statement.keys(), keys))) {
        throw new Unfit("its " + String.join(".", statement.keys()) + " is not a plain table");
      }
    }
    if (written(get(keys)).equals(written(table))) {
      return this;
    }
    String newline = newline();
    StringBuilder section = new StringBuilder("[" + String.join(".", keys) + "]" + newline);
    assignments(new Json(table)).forEach(line -> section.append(line).append(newline));
    StringBuilder changed = new StringBuilder();
    int copied = 0;
    for (Statement old : under(keys)) {
      if (old.hasComment()) {
        throw Unfit.comments(keys);
      }
      changed.append(text, copied, old.start());
      copied = old.end();
      // Only where a header stood can the new one go without taking in another table's keys.
      if (old.value() == null) {
        changed.append(section);
        section.setLength(0);
      }
    }
    changed.append(text, copied, text.length());
    if (!section.isEmpty() && !changed.isEmpty()) {
      changed.append(changed.toString().endsWith("\n") ? newline : newline + newline);
    }
    return new TomlDocument(changed.append(section).toString());
  }

  private List<Statement> under(List<String> keys) {
    return statements.stream().filter(statement -> startsWith(statement.keys(), keys)).toList();
  }

  private static boolean startsWith(List<String> keys, List<String> start) {
    return keys.size() >= start.size() && keys.subList(0, start.size()).equals(start);
  }

  private static List<String> assignments(Json table) {
    return table.fields().entrySet().stream()
        .map(field ->
            (field.getKey().matches("[\\w-]+") ? field.getKey() : Json.write(field.getKey()))
                + " = "
                + written(field.getValue()))
        .toList();
  }

  /** JSON's way to write a string is also one of TOML's. */
  private static String written(@Nullable Object value) {
    return switch (value) {
      case null -> "";
      case Json json -> written(json.value());
      case String string -> Json.write(string);
      case Map<?, ?> table -> "{ " + String.join(", ", assignments(new Json(table))) + " }";
      case Collection<?> items ->
          items.stream().map(TomlDocument::written).collect(Collectors.joining(", ", "[", "]"));
      default -> value.toString();
    };
  }
}
