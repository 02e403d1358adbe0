package lib.columns;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import lib.columns.Findings.Fact;
import lib.core.Answer;
import lib.core.Citation;
import lib.core.Failure;
import lib.core.Names;
import lib.core.Text;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** The columns that a question is to fill: the schema that asks for them, and their reading. */
public final class AskedColumns {
  public static final int MOST = 50;

  /** One column that holds the answer as it is written. */
  public static final AskedColumns PROSE = new AskedColumns(Map.of(), false);

  /** One column that holds the object which the user's own schema asks for. */
  public static final AskedColumns OWN_SCHEMA = new AskedColumns(Map.of(), true);

  private static final String SOURCES = "_sources";
  private static final List<String> CLOSING = List.of("notes", "error", "cost_usd", "id");

  /** What models write in place of null. With a source, such a word is taken as the answer. */
  private static final Set<String> NOT_FOUND =
      Set.of("unknown", "n/a", "null", "not found", "not available", "not specified");

  private final Map<String, ColumnType> types;
  private final boolean isJson;

  private AskedColumns(Map<String, ColumnType> types, boolean isJson) {
    this.types = types;
    this.isJson = isJson;
  }

  /** Reads a list such as {@code ceo, employees:int}. */
  public static AskedColumns parse(String list) {
    Map<String, ColumnType> types = new LinkedHashMap<>();
    Set<String> taken = new HashSet<>(CLOSING.stream().map(ColumnName::key).toList());
    for (String item : list.split(",", -1)) {
      if (item.isBlank()) {
        continue;
      }
      int colon = item.lastIndexOf(':');
      String name = Text.oneLine(colon < 0 ? item : item.substring(0, colon));
      if (name.isEmpty() || name.length() > 200) {
        throw misuse("A column needs a name of 1 to 200 characters.");
      }
      if (!taken.add(ColumnName.key(name)) || !taken.add(ColumnName.key(name + SOURCES))) {
        throw Failure.usage(
            "--columns would give two columns the name \""
                + name
                + "\" or \""
                + name
                + SOURCES
                + "\".",
            "Choose another. Each NAME brings NAME_sources, and "
                + String.join(", ", CLOSING)
                + " are taken.");
      }
      types.put(
          name,
          colon < 0
              ? ColumnType.TEXT
              : Names.parse(ColumnType.class, item.substring(colon + 1), "column type"));
    }
    if (types.isEmpty() || types.size() > MOST) {
      throw misuse("--columns needs 1 to " + MOST + " names.");
    }
    return new AskedColumns(types, true);
  }

  private static Failure misuse(String message) {
    return Failure.usage(message, "For example: --columns \"ceo, employees:int, founded:date\"");
  }

  /** The asked columns alone. */
  public List<String> names() {
    return types.isEmpty() ? List.of("answer") : List.copyOf(types.keySet());
  }

  /** Every column that is added to a row, in order. */
  public List<String> header() {
    List<String> header = new ArrayList<>();
    names().forEach(name -> header.addAll(List.of(name, name + SOURCES)));
    header.addAll(CLOSING);
    return header;
  }

  /**
   * The JSON Schema for a parsed list. It asks for the ids of search results, since a model that is
   * asked for URLs makes some up. The guidance stands here because the level {@code fast} searches
   * for the question's text word for word.
   */
  public String schema() {
    Map<String, Object> properties = new LinkedHashMap<>();
    types.forEach((name, type) -> {
      properties.put(
          name,
          Json.with("type", List.of(type.jsonType, "null"))
              .with(
                  "description",
                  "The bare value ("
                      + type.wording
                      + "), without citation markers. Null if the search results do not give it."));
      properties.put(
          name + SOURCES,
          Json.with("type", "array")
              .with("items", Json.with("type", "integer"))
              .with(
                  "description",
                  "The ids of the search results that state it: 3 for [3] or [web:3]."));
    });
    return Json.write(
        Json.with("type", "object")
            .with("properties", properties)
            .with("required", properties.keySet())
            .with("additionalProperties", false));
  }

  /** The cells that the answer gives. One that is not the JSON asked for gives an error. */
  public Findings read(Answer answer) {
    List<String> notes = new ArrayList<>(answer.notes());
    List<Fact> facts = new ArrayList<>();
    Json json = isJson ? Json.parseOrAbsent(answer.text().getBytes(UTF_8)) : Json.ABSENT;
    if (answer.text().isBlank()) {
      return new Findings(List.of(), notes, "The answer is empty.", answer.costUsd(), answer.id());
    } else if (!isJson) {
      facts.add(new Fact(answer.text(), CellSources.citedInText(answer), true));
    } else if (types.isEmpty() && json.isObject()) {
      facts.add(new Fact(json.value(), answer.citations(), false));
    } else if (types.keySet().stream().anyMatch(json.fields()::containsKey)) {
      types.forEach((name, type) -> facts.add(fact(name, type, json, answer, notes)));
    } else {
      String error =
          "The answer is not the JSON that was asked for: " + Text.brief(answer.text(), 200);
      return new Findings(List.of(), notes, error, answer.costUsd(), answer.id());
    }
    List<String> names = names();
    for (int i = 0; i < facts.size(); i++) {
      if (facts.get(i).value() != null && facts.get(i).sources().isEmpty()) {
        notes.add(names.get(i) + " has no source among the search results.");
      }
    }
    return new Findings(facts, notes, null, answer.costUsd(), answer.id());
  }

  private static Fact fact(
      String name, ColumnType type, Json json, Answer answer, List<String> notes) {
    Object given = json.get(name).value();
    if (given == null || given.toString().isBlank()) {
      if (!json.fields().containsKey(name)) {
        notes.add("The answer left out " + name + ".");
      }
      return Fact.NONE;
    }
    List<Citation> sources = CellSources.named(json.get(name + SOURCES), answer);
    if (sources.isEmpty()
        && NOT_FOUND.contains(given.toString().strip().toLowerCase(Locale.ROOT))) {
      return Fact.NONE;
    }
    Object value = type.convert(given);
    if (value == null) {
      notes.add(
          name
              + " was given as "
              + Text.brief(Json.write(given), 200)
              + ", which is not "
              + type.wording
              + ".");
    }
    return new Fact(value, sources, false);
  }

  /** Whether {@link #read} would give cells, found without searching prose for its markers. */
  public boolean isFilledBy(Answer answer) {
    return isJson ? read(answer).isAnswered() : !answer.text().isBlank();
  }

  /** For a single question: the answer with its row, as JSON, in place of its text. */
  public Answer asRow(Answer answer) {
    Findings findings = read(answer);
    if (findings.error() != null) {
      throw Failure.failed(
          findings.error(),
          "Ask again, with a higher --max-tokens if you set one. The run's id is "
              + answer.id()
              + ".");
    }
    return answer
        .part(Json.write(json(findings)), answer.citations())
        .saved(answer.id(), findings.notes());
  }

  /** The findings under the names of {@link #header}. What is empty is null or an empty list. */
  public Map<String, @Nullable Object> json(Findings findings) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    List<String> names = names();
    for (int i = 0; i < names.size(); i++) {
      Fact fact = findings.isAnswered() ? findings.facts().get(i) : Fact.NONE;
      fields.put(names.get(i), fact.value());
      fields.put(names.get(i) + SOURCES, fact.urls());
    }
    fields.put("notes", findings.notes());
    fields.put("error", findings.error());
    fields.put("cost_usd", findings.costUsd());
    fields.put("id", findings.id());
    return fields;
  }
}
