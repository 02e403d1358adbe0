package lib.chat;

import java.util.List;
import java.util.stream.Stream;
import lib.agent.Folder;
import lib.core.Choice;
import lib.core.Source;
import lib.core.Text;
import lib.host.Host;

/** What Tab offers: commands, their arguments, and the files that agent mode could read. */
final class Completions {
  private final Host host;
  private final Selection selection;

  Completions(Host host, Selection selection) {
    this.host = host;
    this.selection = selection;
  }

  /** Replacements for the last word of the text before the cursor. Never waits for a backend. */
  List<Choice> of(String before) {
    String word = lastWord(before);
    if (word.startsWith("@")) {
      String opening = word.startsWith("@\"") ? "@\"" : "@";
      return new Folder(host)
          .completions(word.substring(opening.length())).stream()
              .map(path ->
                  new Choice(
                      opening + path,
                      path.substring(path.lastIndexOf('/', path.length() - 2) + 1),
                      ""))
              .toList();
    }
    List<Choice> all =
        switch (before.substring(0, before.length() - word.length()).strip()) {
          case "" -> word.startsWith("/") ? Commands.ALL : List.of();
          case "/agent" -> plain(Stream.of("on", "off"));
          case "/mode" -> plain(selection.modes().stream().map(Choice::id));
          case "/model" -> plain(selection.knownModels().stream().map(Choice::id));
          case "/backend" -> plain(selection.backends().stream().map(Choice::id));
          case "/sources" -> plain(Stream.of(Source.values()).map(Source::toString));
          default -> List.of();
        };
    return all.stream().filter(choice -> choice.id().startsWith(word)).toList();
  }

  /** A mention whose quote is still open counts as one word. */
  static String lastWord(String text) {
    int quote = text.lastIndexOf('"');
    if (text.startsWith("@\"", quote - 1)) {
      return text.substring(quote - 1);
    }
    int start = text.length();
    while (start > 0 && !Character.isWhitespace(text.charAt(start - 1))) {
      start--;
    }
    return text.substring(start);
  }

  private static List<Choice> plain(Stream<String> words) {
    return words.map(Text::oneLine).map(word -> new Choice(word, word, "")).toList();
  }
}
