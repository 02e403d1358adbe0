package lib.cli.all;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lib.api.ApiBackend;
import lib.cli.CommandTree;
import lib.cli.HelpCommand;
import lib.cli.api.ConversationCommand;
import lib.core.Mode;
import lib.core.Names;
import lib.core.Recency;
import lib.core.Run;
import lib.core.Source;
import lib.mcpconfig.McpClient;
import lib.store.Setting;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/**
 * What completion offers at each place of a command line, worked out once for every shell. An offer
 * is a list of words, of which {@code :files}, {@code :ids} and {@code :plugins} stand for what the
 * shell looks up when Tab is pressed. So completing never has to start Java.
 */
final class Offers {
  private static final String FILES = ":files";

  /**
   * The words on offer, by a key that starts with a command's path, such as {@code /history/show}.
   * Then come {@code :-} for its options, {@code :0} for its first argument or a command under it,
   * {@code :1} for any later argument, or a colon and an option for that option's value. An
   * argument that depends on the one before has {@code :1:} and that word.
   */
  final Map<String, String> byPlace = new LinkedHashMap<>();

  Offers(CommandTree program) {
    add(program, "");
    byPlace.merge(":0", " :plugins", String::concat);
    byPlace.put("/help:0", "all exit-codes " + commands(program));
    for (Setting setting : Setting.values()) {
      byPlace.put("/config/set:1:" + setting.key(), String.join(" ", setting.words()));
    }
  }

  private void add(CommandTree tree, String path) {
    CommandSpec spec = tree.build().getCommandSpec();
    List<String> flags = new ArrayList<>();
    for (OptionSpec option : spec.options()) {
      for (String name : option.names()) {
        if (!option.hidden() && name.startsWith("--")) {
          flags.add(name);
        }
        if (option.arity().min() > 0) {
          byPlace.put(path + ":" + name, values(option));
        }
      }
    }
    byPlace.put(path + ":-", String.join(" ", new TreeSet<>(flags)));
    List<PositionalParamSpec> arguments = spec.positionalParameters();
    String first = arguments.isEmpty() ? "" : values(arguments.getFirst());
    byPlace.put(path + ":0", (commands(tree) + " " + first).strip());
    if (!first.isEmpty() && arguments.getFirst().isMultiValue() && !first.equals(clients())) {
      byPlace.put(path + ":1", first);
    }
    tree.items().forEach(item -> add(item, path + "/" + item.name()));
  }

  private static String commands(CommandTree tree) {
    return tree.items().stream()
        .map(CommandTree::name)
        .filter(HelpCommand::isOffered)
        .collect(Collectors.joining(" "));
  }

  private static String values(ArgSpec argument) {
    String name = argument instanceof OptionSpec option ? option.names()[0] : "";
    return switch (name) {
      case "--backend", "--fallback" -> String.join(" ", Setting.BACKEND.words());
      case "--sources" -> words(Source.values());
      case "--recency" -> words(Recency.values());
      case "--origin" -> words(Run.Origin.values()) + " all";
      case "--reasoning-effort" -> String.join(" ", ConversationCommand.REASONING_EFFORTS);
      default -> byLabel(argument.paramLabel().split(" ", -1)[0]);
    };
  }

  private static String byLabel(String label) {
    return switch (label) {
      case "FILE", "@FILE", "PATH", "DIR", "INPUT" -> FILES;
      case "ID" -> ":ids";
      case "MODE" -> words(Mode.values());
      case "MODEL" -> String.join(" ", ApiBackend.levels());
      case "KEY" -> Stream.of(Setting.values()).map(Setting::key).collect(Collectors.joining(" "));
      case "CLIENT" -> clients();
      case "SHELL" -> words(CompletionCommand.Shell.values());
      default -> "";
    };
  }

  private static String clients() {
    return Stream.of(McpClient.values()).map(McpClient::toString).collect(Collectors.joining(" "));
  }

  private static String words(Enum<?>[] values) {
    return Stream.of(values).map(Names::of).collect(Collectors.joining(" "));
  }
}
