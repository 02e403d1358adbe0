package lib.cli.api;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lib.cli.Context;
import lib.host.Json;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** {@code schema}. */
@Command(
    description = "Describe every command and flag as JSON, for agents.",
    footer = "  pplx schema --pretty")
public final class SchemaCommand extends EnvelopeCommand {
  @Override
  void execute(Context context) {
    emit(
        context,
        "schema",
        null,
        node(context.path().get(context.path().size() - 2).buildTree().getCommandSpec()));
  }

  private static Object node(CommandSpec command) {
    List<Object> subcommands =
        new TreeMap<>(command.subcommands())
            .values().stream()
                .map(CommandLine::getCommandSpec)
                .filter(sub -> !sub.name().equals("help") && !sub.name().equals("completion"))
                .map(SchemaCommand::node)
                .toList();
    Set<String> shared = CommandSpec.forAnnotatedObject(new SchemaCommand()).optionsMap().keySet();
    return Json.object(
        "name",
        command.name(),
        "short",
        command.usageMessage().description()[0],
        "use",
        command.name()
            + command.positionalParameters().stream()
                .map(word -> " " + word.paramLabel())
                .collect(Collectors.joining()),
        "flags",
        command.options().stream()
            .filter(option -> !option.usageHelp() && !option.hidden())
            .sorted(
                Comparator.comparing((OptionSpec option) -> shared.contains(name(option)))
                    .thenComparing(SchemaCommand::name))
            .map(SchemaCommand::flag)
            .toList(),
        "subcommands",
        subcommands.isEmpty() ? null : subcommands);
  }

  private static String name(OptionSpec option) {
    return Stream.of(option.names())
        .filter(name -> name.startsWith("--"))
        .findFirst()
        .orElseThrow();
  }

  private static Object flag(OptionSpec option) {
    Object initial = option.initialValue();
    String shown =
        initial == null ? "" : initial instanceof Double ? Json.write(initial) : initial.toString();
    Map<Class<?>, String> types =
        Map.of(
            boolean.class,
            "bool",
            int.class,
            "int",
            Integer.class,
            "int",
            double.class,
            "float64",
            List.class,
            "stringArray");
    return Json.object(
        "name", name(option).substring(2),
        "shorthand",
            option.shortestName().length() == 2 ? option.shortestName().substring(1) : null,
        "type", types.getOrDefault(option.type(), "string"),
        "default", shown.isEmpty() ? null : shown,
        "usage", String.join(" ", option.description()));
  }
}
