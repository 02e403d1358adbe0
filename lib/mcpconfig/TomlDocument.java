package lib.mcpconfig;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import lib.host.Json;
import org.tomlj.MutableTomlArray;
import org.tomlj.MutableTomlTable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlComment;
import org.tomlj.TomlElement;
import org.tomlj.TomlEntry;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlTable;
import org.tomlj.TomlVersion;
import org.tomlj.TomlWriteOptions;

/** TOML, in which only the values that differ are written anew, and every other line stays. */
record TomlDocument(String text) implements ConfigDocument {
  @Override
  public Json get(List<String> keys) {
    TomlTable table = parse();
    for (String key : keys) {
      if (!(table.get(List.of(key)) instanceof TomlTable inner)) {
        return Json.ABSENT;
      }
      table = inner;
    }
    return Json.parse(table.toJson());
  }

  @Override
  public ConfigDocument with(List<String> keys, Object value) {
    TomlParseResult root = parse();
    for (int depth = 1; depth <= keys.size(); depth++) {
      List<String> above = keys.subList(0, depth);
      if (root.contains(above) && !root.isTable(above)) {
        throw new Unfit("its " + String.join(".", above) + " is not a plain table");
      }
    }
    List<String> lost = comments(root);
    update(root.getOrCreateTable(keys), get(keys), Json.parse(Json.write(value)));
    // Version 1.1 wraps a long table over lines, and a client that knows only 1.0 refuses the file.
    TomlVersion version =
        Toml.parse(text, TomlVersion.V1_0_0).hasErrors() ? TomlVersion.LATEST : TomlVersion.V1_0_0;
    TomlDocument changed =
        new TomlDocument(root.toToml(TomlWriteOptions.defaults().withVersion(version)));
    comments(changed.parse()).forEach(lost::remove);
    if (!lost.isEmpty()) {
      throw Unfit.comments(keys);
    }
    return changed;
  }

  private static void update(MutableTomlTable table, Json old, Json wanted) {
    for (String name : old.fields().keySet()) {
      if (!wanted.get(name).isPresent()) {
        table.remove(List.of(name));
      }
    }
    wanted
        .fields()
        .forEach((name, value) -> {
          List<String> key = List.of(name);
          if (value.isObject() && table.isTable(key)) {
            update(table.getOrCreateTable(key), old.get(name), value);
          } else if (!value.equals(old.get(name))) {
            table.set(key, inline(value));
          }
        });
  }

  /** Tables and arrays on one line, which keeps the entry in one section. */
  private static Object inline(Json value) {
    if (value.isObject()) {
      MutableTomlTable table = MutableTomlTable.createInline();
      for (Map.Entry<String, Json> field : value.fields().entrySet()) {
        table.set(List.of(field.getKey()), inline(field.getValue()));
      }
      return table;
    }
    if (value.isArray()) {
      MutableTomlArray array = MutableTomlArray.createInline();
      value.items().forEach(item -> array.add(inline(item)));
      return array;
    }
    return Objects.requireNonNull(value.value());
  }

  private static List<String> comments(Object value) {
    List<String> lines = new ArrayList<>();
    List<TomlElement> elements =
        switch (value) {
          case TomlTable table -> table.elements();
          case TomlArray array -> array.elements();
          default -> List.of();
        };
    for (TomlElement element : elements) {
      if (element instanceof TomlComment comment) {
        lines.addAll(comment.lines());
      } else if (element instanceof TomlEntry entry) {
        entry.comments().forEach(comment -> lines.addAll(comment.lines()));
        lines.addAll(comments(entry.value().get()));
      }
    }
    return lines;
  }

  private TomlParseResult parse() {
    TomlParseResult root = Toml.parse(text);
    if (root.hasErrors()) {
      throw new Unfit("it is not valid TOML at line " + root.errors().getFirst().position().line());
    }
    return root;
  }
}
