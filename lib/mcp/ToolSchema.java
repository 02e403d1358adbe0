package lib.mcp;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The JSON Schema of a tool's arguments or result. It has only the keywords that the strictest
 * clients accept. Each method that adds to it changes it and returns it.
 */
final class ToolSchema {
  private final Map<String, Object> keywords = new LinkedHashMap<>();
  private final Map<String, Object> properties = new LinkedHashMap<>();
  private final List<String> required = new ArrayList<>();

  private ToolSchema(String type) {
    keywords.put("type", type);
  }

  static ToolSchema string() {
    return new ToolSchema("string");
  }

  static ToolSchema integer() {
    return new ToolSchema("integer");
  }

  static ToolSchema number() {
    return new ToolSchema("number");
  }

  static ToolSchema oneOf(List<?> values) {
    return string().with("enum", values);
  }

  static ToolSchema arrayOf(ToolSchema items) {
    return new ToolSchema("array").with("items", items.json());
  }

  static ToolSchema object() {
    ToolSchema object = new ToolSchema("object");
    return object.with("properties", object.properties);
  }

  ToolSchema described(String description) {
    return with("description", description);
  }

  ToolSchema required(String name, ToolSchema schema) {
    required.add(name);
    return optional(name, schema).with("required", required);
  }

  ToolSchema optional(String name, ToolSchema schema) {
    properties.put(name, schema.json());
    return this;
  }

  Set<String> names() {
    return properties.keySet();
  }

  Map<String, Object> json() {
    return keywords;
  }

  private ToolSchema with(String keyword, Object value) {
    keywords.put(keyword, value);
    return this;
  }
}
