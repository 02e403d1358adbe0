package lib.desktop;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import lib.core.Failure;
import lib.core.Names;
import lib.core.Text;
import lib.host.Host;
import lib.host.Json;
import lib.mac.Element;
import lib.mac.MacOs;
import lib.mac.TreeSnapshot;

/**
 * The app's Accessibility tree, for working out why pplx cannot drive it. The tree holds the user's
 * questions and history, so by default only words that are known to be the app's own are shown.
 */
public final class TreeDump {
  private static final Pattern ICON = Pattern.compile("[a-z]{2,20}([.-][a-z]{1,20}){0,4}");
  private static final List<Element.Attribute> WORDS =
      List.of(
          Element.Attribute.DESCRIPTION,
          Element.Attribute.TITLE,
          Element.Attribute.VALUE,
          Element.Attribute.PLACEHOLDER,
          Element.Attribute.IDENTIFIER,
          Element.Attribute.URL);

  private final Labels labels;
  private final int depth;
  private final boolean full;

  private TreeDump(Labels labels, int depth, boolean full) {
    this.labels = labels;
    this.depth = depth;
    this.full = full;
  }

  /** The labels in force, in the form that an override file takes. */
  public static Map<String, List<String>> labels(MacOs mac) {
    return new Labels(PerplexityApp.require(mac), mac.host()).all();
  }

  /** Reads the tree and changes nothing, so it does not queue behind a question. */
  public static Map<String, Object> read(MacOs mac, int depth, boolean full) {
    PerplexityApp app = PerplexityApp.require(mac);
    TreeDump dump = new TreeDump(new Labels(app, mac.host()), depth, full);
    mac.requireGrant();
    mac.requireUnlocked();
    ProcessHandle process =
        app.bundle()
            .process()
            .orElseThrow(() ->
                Failure.setup(
                    "The Perplexity app is not running.", "Open it at the page in question."));
    try (TreeSnapshot snapshot = new TreeSnapshot(mac, (int) process.pid())) {
      List<Element> windows = snapshot.windows();
      // If there is no window, the application's own children show why.
      List<Element> roots = windows.isEmpty() ? List.of(snapshot.application()) : windows;
      List<Map<String, Object>> trees = roots.stream().map(root -> dump.node(root, 1)).toList();
      if (snapshot.isSilent()) {
        throw Failure.network("The Perplexity app is not responding.", "Restart it.");
      }
      return Json.object(
          "app",
          app.id(),
          "pplx",
          Host.VERSION,
          "full",
          full,
          "whole",
          snapshot.isWhole(),
          "windows",
          trees);
    }
  }

  private Map<String, Object> node(Element element, int level) {
    Map<String, Object> node = Json.object("role", element.get(Element.Attribute.ROLE));
    if (!element.get(Element.Attribute.SUBROLE).isEmpty()) {
      node.put("subrole", element.get(Element.Attribute.SUBROLE));
    }
    for (Element.Attribute attribute : WORDS) {
      String text = element.get(attribute);
      if (!text.isEmpty()) {
        node.put(Names.of(attribute), full ? text : shown(element, text));
      }
    }
    List<String> actions = element.actions();
    if (!actions.isEmpty()) {
      // An app can name its own actions after what they act on.
      node.put(
          "actions",
          actions.stream().map(a -> full || a.matches("AX\\w+") ? a : hidden(a)).toList());
    }
    List<Element> children = element.children();
    if (element.isCycle()) {
      node.put("cycle", true);
    } else if (level >= depth && !children.isEmpty()) {
      node.put("children_left_out", children.size());
    } else if (!children.isEmpty()) {
      node.put("children", children.stream().map(child -> node(child, level + 1)).toList());
    }
    return node;
  }

  private String shown(Element element, String text) {
    boolean state = text.equals("Off") || text.equals("0");
    return state || (ICON.matcher(text).matches() && isBesideComposer(element))
        ? text
        : labels.knownPart(text).orElse(hidden(text));
  }

  /**
   * Icon names change often, so a dump shows them. It does so only beside the composer, since
   * elsewhere a lone word may be a private thread's title.
   */
  private static boolean isBesideComposer(Element element) {
    Element parent = element.parent();
    return element.is(ScreenContents.BUTTON)
        && parent != null
        && parent.children().size() <= 16
        && parent.children().stream().anyMatch(e -> e.is(ScreenContents.TEXT_AREA));
  }

  private static String hidden(String text) {
    return "<" + text.codePointCount(0, text.length()) + " characters>";
  }

  /** What {@link #read} gave, as an indented outline. */
  public static String outline(Map<String, Object> dump) {
    Json json = new Json(dump);
    StringBuilder out =
        new StringBuilder(json.get("app").text() + ", read by pplx " + Host.VERSION + "\n");
    json.get("windows").items().forEach(window -> outline(window, "", out));
    if (!json.get("whole").isTrue()) {
      out.append("The window changed while it was being read, so parts may be missing.\n");
    }
    return out.toString();
  }

  private static void outline(Json node, String indent, StringBuilder out) {
    out.append(indent).append(Text.oneLine(node.get("role").text()));
    node.fields()
        .forEach((name, value) -> {
          if (!name.equals("role") && !name.equals("children")) {
            out.append(' ').append(name).append('=').append(Json.write(value));
          }
        });
    out.append('\n');
    node.get("children").items().forEach(child -> outline(child, indent + "  ", out));
  }
}
