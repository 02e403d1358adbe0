package tests.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tests.support.Child;
import tests.support.Needs;
import tests.support.WithApi;

/** What Tab offers in real shells. */
class CompletionTest extends WithApi {
  /** Types each line into an interactive zsh, and prints the matches that Tab lists. */
  private static final String ZSH_DRIVER =
      """
      zmodload zsh/zpty
      zpty shell zsh -f -i
      zpty -w shell 'PS1=; autoload -Uz compinit; compinit -u -D; source ./completion'
      zpty -w shell 'compadd() { local -a m; builtin compadd -O m "$@"; print -l -- $m >> offered }'
      zpty -w shell 'ended() { print END >> offered }; zle -N ended; bindkey "^E" ended; echo set$((1+1))'
      zpty -r shell line '*set2*'
      for typed in "$@"; do zpty -w -n shell "$typed"$'\\t\\x05\\x15'; done
      zpty -w shell 'echo done$((1+1))'
      zpty -r shell line '*done2*'
      cat offered
      """;

  private static final String BASH_DRIVER =
      """
      source ./completion
      for typed in "$@"; do
        read -ra COMP_WORDS <<<"${typed//=/ = }"
        [[ $typed != *' ' ]] || COMP_WORDS+=('')
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _pplx
        printf '%s\\n' "${COMPREPLY[@]}" END
      done
      """;

  private static final String FISH_DRIVER =
      "source ./completion; for typed in $argv; complete -C $typed | string replace -r '^--.*=' ''"
          + " | cut -f1; echo END; end";

  @ParameterizedTest
  @ValueSource(strings = {"bash", "zsh", "fish"})
  void offersWhatBelongsAtEachPlace(String shell) {
    var id = pplx.run("--json", "q").ok().json().get("id").text();
    pplx.write("state/plugins/brief.java", "");
    pplx.write("paper one.pdf", "");
    pplx.write("completion", pplx.run("completion", shell).ok().out());
    var expected = new LinkedHashMap<String, Set<String>>();
    expected.put("pplx -q research su", Set.of("submit"));
    expected.put("pplx research get --str", Set.of("--strip-thinking"));
    expected.put("pplx br", Set.of("brief"));
    expected.put("pplx --mode rea", Set.of("reason"));
    expected.put("pplx --backend=de", Set.of("desktop"));
    expected.put("pplx --system history -f pap", Set.of("paper one.pdf"));
    expected.put("pplx history show ", Set.of("last", id));
    expected.put("pplx --thread resp", Set.of(id));
    expected.put("pplx mcp add claude-", Set.of("claude-code", "claude-desktop"));
    expected.put("pplx config set hist", Set.of("history"));
    expected.put("pplx config set history ", Set.of("on", "off"));
    expected.put("pplx what is hist", Set.of());

    var program = Needs.program(shell).toString();
    var command =
        new ArrayList<>(
            switch (shell) {
              case "zsh" -> List.of(program, "-f", "-c", ZSH_DRIVER, "zsh");
              case "bash" -> List.of(program, "-c", BASH_DRIVER, "bash");
              default -> List.of(program, "--no-config", "-c", FISH_DRIVER);
            });
    command.addAll(expected.keySet());
    pplx.env.put("TERM", "xterm");
    var lists =
        List.of(new Child(pplx.builder(command)).finish().ok().out().split("END\n", -1)).iterator();
    expected.forEach((typed, words) ->
        assertEquals(
            words,
            lists.next().lines().filter(line -> !line.isEmpty()).collect(Collectors.toSet()),
            typed));
  }
}
