package lib.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import lib.core.Failure;
import lib.core.Filters;
import lib.core.Message;
import lib.core.Names;
import lib.core.Question;
import lib.core.Recency;
import lib.core.Source;
import lib.core.Text;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/**
 * A call's arguments, read as models write them: null and blank mean absent, a number may be in
 * quotes, and a list may be JSON text or have commas. Anything else is refused, with its name.
 */
final class ToolArguments {
  static final List<String> ROLES = List.of("system", "user", "assistant");
  private static final String MESSAGES =
      "an array of objects with role (system, user or assistant) and content (a string)";
  private static final int MAX_LIST_BYTES = 20_000;

  /** What Gemini CLI and n8n add to every call for their own purposes. */
  private static final Set<String> ADDED_BY_CLIENTS = Set.of("wait_for_previous", "toolCallId");

  private final Json values;

  ToolArguments(McpTool tool, Json values) {
    this.values = values;
    Set<String> listed = tool.input().names();
    // Some clients invent an argument for a tool that has none.
    if (listed.isEmpty()) {
      return;
    }
    for (String name : values.fields().keySet()) {
      boolean isKnown =
          listed.contains(name)
              || tool.unlisted().contains(name)
              || ADDED_BY_CLIENTS.contains(name);
      // Ignoring it could drop a misspelt filter.
      if (!isKnown && isGiven(name)) {
        throw Failure.usage(
            tool.name() + " has no argument \"" + Text.brief(name, 60) + "\".",
            "It takes: " + String.join(", ", listed) + ".");
      }
    }
  }

  static ToolSchema sourcesSchema() {
    return ToolSchema.arrayOf(ToolSchema.oneOf(List.of(Source.values())))
        .described("Search only these kinds of content.");
  }

  static ToolSchema recencySchema() {
    return ToolSchema.oneOf(List.of(Recency.values()))
        .described("Use only pages from the last hour, day and so on.");
  }

  static ToolSchema domainsSchema() {
    return ToolSchema.arrayOf(ToolSchema.string())
        .described(
            "Use only these sites (example.org), or all but these (-example.org). Up to 20. API"
                + " only.");
  }

  static ToolSchema pageSchema() {
    return ToolSchema.integer().described("From 1. Default: 1.");
  }

  /** Which of an argument's two names the call uses. Two different values are refused. */
  String either(String name, String alias) {
    if (isGiven(name) && isGiven(alias) && !values.get(name).equals(values.get(alias))) {
      throw Failure.usage(name + " and " + alias + " mean the same, but differ.", "Give only one.");
    }
    return isGiven(alias) ? alias : name;
  }

  String required(String name) {
    String text = text(name);
    if (text == null) {
      throw Failure.usage(name + " is missing or empty.", "Give it as a string.");
    }
    return text;
  }

  @Nullable String text(String name) {
    if (!isGiven(name)) {
      return null;
    }
    Object value = values.get(name).value();
    if (value instanceof String || value instanceof Number) {
      return value.toString().strip();
    }
    throw wrong(name, "a string");
  }

  /** The number, moved into the range. */
  int clamped(String name, int otherwise, int least, int most) {
    if (!isGiven(name)) {
      return otherwise;
    }
    String typed = String.valueOf(values.get(name).value()).strip();
    if (typed.length() > 100 || !typed.matches("[-+]?\\d+(\\.0*)?|[-+]?\\d(\\.\\d+)?E\\+\\d+")) {
      throw wrong(name, "a whole number");
    }
    return (int) Math.clamp(Double.parseDouble(typed), least, most);
  }

  int page() {
    int page = clamped("page", 1, 0, Integer.MAX_VALUE);
    if (page < 1) {
      throw Failure.usage("page must be 1 or more.", "Leave it out for the first page.");
    }
    return page;
  }

  <E extends Enum<E>> @Nullable E choice(String name, Class<E> type) {
    String typed = text(name);
    return typed == null ? null : Names.parse(type, Text.brief(typed, 60), name);
  }

  /** A URL may hold commas, and even another URL, so it takes white space to part two. */
  List<String> urls(String name) {
    return list(name, 10 * MAX_LIST_BYTES, "(?i),?\\s(?=https?://)");
  }

  Set<Source> sources() {
    List<String> names = words("sources");
    return named("sources", () -> Source.parse(String.join(",", names)));
  }

  /** The recency and the domains under these names, and {@code country}. */
  Filters filters(String recencyName, String domainsName) {
    String age = text(recencyName);
    Recency recency = age == null ? null : Recency.parse(Text.brief(age, 60));
    String typedCountry = text("country");
    String country = typedCountry == null ? null : Text.brief(typedCountry, 60);
    Filters filters = new Filters(recency, List.of(), List.of(), null, null, country);
    List<String> domains = words(domainsName);
    return named(domainsName, () -> filters.withDomains(domains));
  }

  /** At least one message, the last of which says something. */
  List<Message> messages(String name) {
    List<Message> messages = new ArrayList<>();
    long length = 0;
    for (Json item : array(name).items()) {
      String role = item.get("role").text();
      String content = item.get("content").textOrNull();
      if (!ROLES.contains(role) || content == null) {
        throw wrong(name, MESSAGES);
      }
      messages.add(new Message(role, content));
      length += content.length();
    }
    if (messages.isEmpty()) {
      throw wrong(name, MESSAGES);
    }
    if (messages.getLast().content().isBlank()) {
      throw Failure.usage("The last of the " + name + " is empty.", "End with the question.");
    }
    if (length > Question.MAX_BYTES) {
      throw Failure.usage("The " + name + " are over 8 MiB.", "Send less.");
    }
    return messages;
  }

  private List<String> words(String name) {
    return list(name, MAX_LIST_BYTES, ",");
  }

  private List<String> list(String name, int maxBytes, String separator) {
    if (!isGiven(name)) {
      return List.of();
    }
    if (Json.bytes(values.get(name)).length > maxBytes) {
      throw wrong(name, "a short list");
    }
    Json value = array(name);
    List<String> words = new ArrayList<>();
    for (Json item : value.isArray() ? value.items() : List.of(value)) {
      if (item.textOrNull() == null && (item.isPresent() || !value.isArray())) {
        throw wrong(name, "an array of strings");
      }
      for (String word : item.text().split(separator, -1)) {
        if (!word.isBlank()) {
          words.add(word.strip());
        }
      }
    }
    return words;
  }

  /** The value, which is parsed first if it is an array written as JSON text. */
  private Json array(String name) {
    Json value = values.get(name);
    return value.text().strip().startsWith("[")
        ? Json.parseOrAbsent(value.text().getBytes(UTF_8))
        : value;
  }

  private boolean isGiven(String name) {
    Object value = values.get(name).value();
    return value != null
        && !(value instanceof String text && text.isBlank())
        && !(value instanceof List<?> items && items.isEmpty());
  }

  /** Puts the argument's name before any failure to read it. */
  private static <T> T named(String name, Supplier<T> reading) {
    try {
      return reading.get();
    } catch (Failure failure) {
      throw failure.withText(name + ": " + Text.brief(failure.getMessage(), 200), failure.hint());
    }
  }

  private Failure wrong(String name, String wanted) {
    return Failure.usage(
        name + " must be " + wanted + ", not " + Text.brief(Json.write(values.get(name)), 60) + ".",
        "Correct it and call again. Nothing was sent.");
  }
}
