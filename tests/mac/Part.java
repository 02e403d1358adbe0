package tests.mac;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** An element of a scripted app. It keeps its identity from one drawing to the next by its key. */
public final class Part {
  public final String key;
  final Map<String, Object> attributes = new HashMap<>();
  final Map<String, Runnable> actions = new LinkedHashMap<>();
  final List<Part> children = new ArrayList<>();
  Consumer<String> writer;
  int pressStatus;

  public Part(String key, String role) {
    this.key = key;
    attributes.put("AXRole", role);
  }

  public static Part button(String key, String description, Runnable press) {
    return new Part(key, "AXButton").with("AXDescription", description).on("AXPress", press);
  }

  public static Part text(String key, String value) {
    return new Part(key, "AXStaticText").with("AXValue", value);
  }

  public static Part group(String key) {
    return new Part(key, "AXGroup");
  }

  public Part with(String attribute, Object value) {
    attributes.put(attribute, value);
    return this;
  }

  public Part on(String action, Runnable effect) {
    actions.put(action, effect);
    return this;
  }

  public Part onWrite(Consumer<String> effect) {
    writer = effect;
    return this;
  }

  /** The code that an action returns, though it takes effect. */
  public Part reporting(int status) {
    pressStatus = status;
    return this;
  }

  public int size() {
    return 1 + children.stream().mapToInt(Part::size).sum();
  }

  public Part add(Part... parts) {
    return add(List.of(parts));
  }

  public Part add(List<Part> parts) {
    children.addAll(parts);
    return this;
  }
}
