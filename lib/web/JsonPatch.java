package lib.web;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** Applies the RFC 6902 operations that the site uses: add, replace and remove. */
final class JsonPatch {
  /** The operation does not fit the value, so a frame was missed. */
  static final class Misfit extends Exception {
    private static final long serialVersionUID = 1;
  }

  private JsonPatch() {}

  /** Changes the value in place and returns it, or returns what replaces the whole of it. */
  @SuppressWarnings("unchecked") // Json makes only these two kinds of container.
  static Json apply(Json root, Json operation) throws Misfit {
    String op = operation.get("op").text();
    String path = operation.get("path").text();
    Object value = operation.get("value").value();
    if (!Set.of("add", "replace", "remove").contains(op)) {
      throw new Misfit();
    }
    if (path.isEmpty()) {
      return new Json(value);
    }
    String[] steps = path.substring(1).split("/", -1);
    Object parent = root.value();
    for (int i = 0; i < steps.length - 1; i++) {
      parent =
          parent instanceof List<?> list
              ? list.get(index(steps[i], list.size() - 1))
              : new Json(parent).get(name(steps[i])).value();
    }
    String last = steps[steps.length - 1];
    if (parent instanceof Map<?, ?>) {
      Map<String, @Nullable Object> fields = (Map<String, @Nullable Object>) parent;
      if (op.equals("remove")) {
        fields.remove(name(last));
      } else {
        fields.put(name(last), value);
      }
    } else if (parent instanceof List<?>) {
      List<@Nullable Object> items = (List<@Nullable Object>) parent;
      switch (op) {
        case "add" -> items.add(last.equals("-") ? items.size() : index(last, items.size()), value);
        case "replace" -> items.set(index(last, items.size() - 1), value);
        default -> items.remove(index(last, items.size() - 1));
      }
    } else {
      throw new Misfit();
    }
    return root;
  }

  private static String name(String step) {
    return step.replace("~1", "/").replace("~0", "~");
  }

  private static int index(String step, int highest) throws Misfit {
    try {
      return Objects.checkIndex(Integer.parseInt(step), highest + 1);
    } catch (NumberFormatException | IndexOutOfBoundsException e) {
      throw new Misfit();
    }
  }
}
