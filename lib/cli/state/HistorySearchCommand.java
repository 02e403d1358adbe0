package lib.cli.state;

import java.text.BreakIterator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lib.core.Failure;
import lib.core.Run;
import lib.core.Text;
import lib.host.Host;
import lib.host.Terminal;
import lib.render.Columns;
import lib.render.Line;
import lib.render.Style;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code history search}. */
@Command(
    description = "List the saved answers that hold all these words, in any letter case.",
    footer = "  pplx history search raft consensus")
public final class HistorySearchCommand extends HistoryCommand {
  private static final int CHARACTERS_BEFORE = 30;
  private static final int CHARACTERS_AFTER = 50;

  @Parameters(
      paramLabel = "WORDS",
      arity = "1..*",
      description = "Looked for in the question and the answer.")
  List<String> typed = new ArrayList<>();

  @Override
  List<String> words() {
    String all = String.join(" ", typed).strip();
    if (all.isEmpty()) {
      throw Failure.usage("There are no words to look for.", "To list all answers: pplx history");
    }
    return List.of(all.split("\\s+"));
  }

  /** A passage around each word, from the answer if that holds it. */
  @Override
  String match(Run run) {
    String answer = run.answer() == null ? "" : run.answer().text();
    List<String> passages = new ArrayList<>();
    for (String word : words()) {
      Pattern wanted = pattern(List.of(word));
      if (passages.stream().noneMatch(wanted.asPredicate())) {
        around(wanted, answer).or(() -> around(wanted, run.question())).ifPresent(passages::add);
      }
    }
    return String.join(" ", passages);
  }

  @Override
  void print(Host host, List<Listed> runs) {
    List<String> rows = Columns.lines(host, runs.stream().map(Listed::row).toList());
    boolean screen = host.isScreen(Terminal.Stream.OUT);
    for (int i = 0; i < runs.size(); i++) {
      host.out().print(rows.get(i) + "\n");
      for (Line line :
          highlighted(Objects.toString(runs.get(i).match(), ""))
              .wrap(screen ? host.terminal().size().columns() - 4 : Integer.MAX_VALUE)) {
        host.out().print("    " + line.paint(host.hasColour(Terminal.Stream.OUT)) + "\n");
      }
    }
  }

  private Line highlighted(String passage) {
    Line line = new Line();
    int from = 0;
    for (Matcher word = pattern(words()).matcher(passage); word.find(); from = word.end()) {
      line.add(passage.substring(from, word.start()), Style.DIM).add(word.group(), Style.BOLD);
    }
    return line.add(passage.substring(from), Style.DIM);
  }

  private static Optional<String> around(Pattern word, String text) {
    Matcher found = word.matcher(text);
    if (!found.find()) {
      return Optional.empty();
    }
    BreakIterator words = BreakIterator.getWordInstance(Locale.ROOT);
    words.setText(text);
    int from =
        found.start() <= CHARACTERS_BEFORE
            ? 0
            : Math.min(found.start(), words.following(found.start() - CHARACTERS_BEFORE));
    int to =
        found.end() + CHARACTERS_AFTER >= text.length()
            ? text.length()
            : Math.max(found.end(), words.preceding(found.end() + CHARACTERS_AFTER));
    return Optional.of(
        (from > 0 ? "…" : "")
            + Text.oneLine(text.substring(from, to))
            + (to < text.length() ? "…" : ""));
  }

  private static Pattern pattern(List<String> words) {
    return Pattern.compile(
        words.stream().map(Pattern::quote).collect(Collectors.joining("|")),
        Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
  }
}
