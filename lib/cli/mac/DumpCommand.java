package lib.cli.mac;

import java.util.Map;
import lib.cli.Action;
import lib.cli.Context;
import lib.core.Failure;
import lib.desktop.TreeDump;
import lib.host.Json;
import lib.mac.Element;
import lib.mac.MacOs;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code dump}. */
@Command(
    description = {
      "Print the Mac app's Accessibility tree, for a bug report.",
      "If the app has renamed a control, save the output of --labels as labels/current.json (or"
          + " labels/legacy.json for the legacy app) in PPLX_HOME, and add the new word to its"
          + " list."
    },
    footer = {"  pplx dump > tree.txt", "  pplx dump --labels"})
public final class DumpCommand extends Action {
  private static final int MAX_DEPTH = Element.MAX_DEPTH - 1;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Option(names = "--full", description = "Show all text, your questions and history included.")
  boolean full;

  @Option(names = "--depth", paramLabel = "N", description = "Levels to show. Default: 30.")
  int depth = 30;

  @Option(names = "--labels", description = "Print the labels that pplx looks for instead.")
  boolean labels;

  @Override
  protected void run(Context context) {
    if (depth < 1 || depth > MAX_DEPTH) {
      throw Failure.usage(
          "--depth must be from 1 to " + MAX_DEPTH + ".", "Leave it out to show 30 levels.");
    }
    MacOs mac = MacOs.local(context.host(), context.commandName());
    if (labels) {
      context.print(Json.pretty(TreeDump.labels(mac)));
    } else {
      Map<String, Object> tree = TreeDump.read(mac, depth, full);
      context.print(json ? Json.pretty(tree) : TreeDump.outline(tree).stripTrailing());
    }
  }
}
