package lib.cli.all;

import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import lib.cli.Action;
import lib.cli.CommandTree;
import lib.cli.Context;
import lib.core.Names;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code completion}. */
@Command(
    description = {
      "Print a script that completes commands and flags.",
      "Load it in your shell's profile: source <(pplx completion bash)"
    })
public final class CompletionCommand extends Action {
  /** The shells that the script serves; zsh runs it through its bash emulation. */
  private enum Shell {
    BASH,
    ZSH
  }

  @Parameters(paramLabel = "SHELL", description = "bash or zsh.")
  String shell = "";

  @Override
  protected void run(Context context) {
    Shell chosen = Names.parse(Shell.class, shell, "shell");
    CommandTree menu = context.program().menu();
    StringBuilder cases = new StringBuilder();
    Set<String> paths = new TreeSet<>();
    describe(menu, "", cases, paths);
    String prelude =
        chosen == Shell.ZSH
            ? "(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }\n"
                + "autoload -Uz bashcompinit && bashcompinit\n"
            : "";
    // Not picocli's own script, which changes shell options for the whole session under zsh.
    context.print(
        prelude
            + """
            _pplx() {
              local place= commands= flags= i current=${COMP_WORDS[COMP_CWORD]}
              for ((i = 1; i < COMP_CWORD; i++)); do
                case "$place/${COMP_WORDS[i]}" in %s) place=$place/${COMP_WORDS[i]} ;; esac
              done
              case "$place" in
            %s  esac
              case "$current" in -*) commands=$flags ;; esac
              COMPREPLY=($(compgen -W "$commands" -- "$current"))
            }
            complete -o default -F _pplx %s\
            """
                .formatted(String.join("|", paths), cases, menu.name()));
  }

  private static void describe(
      CommandTree menu, String path, StringBuilder cases, Set<String> paths) {
    String commands = menu.items().stream().map(CommandTree::name).collect(Collectors.joining(" "));
    String flags =
        String.join(" ", new TreeSet<>(menu.build().getCommandSpec().optionsMap().keySet()));
    cases.append("    '%s') commands='%s' flags='%s' ;;\n".formatted(path, commands, flags));
    for (CommandTree item : menu.items()) {
      paths.add(path + "/" + item.name());
      describe(item, path + "/" + item.name(), cases, paths);
    }
  }
}
