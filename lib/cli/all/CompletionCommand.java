package lib.cli.all;

import java.util.Objects;
import lib.cli.Action;
import lib.cli.Context;
import lib.core.Names;
import lib.host.Disk;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code completion}. Not picocli's own script, which changes zsh's options for the session. */
@Command(
    description = "Print a script that completes commands, options, values, files and ids.",
    footer = {
      "  source <(pplx completion bash)    # in ~/.bashrc",
      "  source <(pplx completion zsh)     # in ~/.zshrc",
      "  pplx completion fish > ~/.config/fish/completions/pplx.fish"
    })
public final class CompletionCommand extends Action {
  enum Shell {
    BASH,
    ZSH,
    FISH
  }

  @Parameters(paramLabel = "SHELL", description = "bash, zsh or fish.")
  String shell = "";

  @Override
  protected void run(Context context) {
    Shell chosen = Names.parse(Shell.class, shell, "shell");
    StringBuilder cases = new StringBuilder();
    String form = chosen == Shell.FISH ? "    case '%s'; echo '%s'\n" : "    '%s') echo '%s' ;;\n";
    new Offers(context.program().menu())
        .byPlace.forEach((place, words) -> cases.append(form.formatted(place, words)));
    String script =
        switch (chosen) {
          case BASH -> resource("completion.sh") + resource("completion.bash");
          case ZSH -> resource("completion.sh") + resource("completion.zsh");
          case FISH -> resource("completion.fish");
        };
    context.host().out().print(script.replace("@CASES@\n", cases));
  }

  private static String resource(String name) {
    return Disk.text(
        Disk.read(
            Objects.requireNonNull(CompletionCommand.class.getResourceAsStream(name)),
            1 << 20,
            name),
        name);
  }
}
