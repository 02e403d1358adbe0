package lib.chat;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import lib.core.Answer;
import lib.core.Failure;
import lib.core.Text;
import lib.host.ApiKey;
import lib.host.Disk;
import lib.host.Host;

/** The conversation since the last {@code /new}, for {@code /sources} and {@code /save}. */
final class Transcript {
  private record Turn(String question, Answer answer) {}

  private final List<Turn> turns = new ArrayList<>();
  private final Set<Path> written = new HashSet<>();

  void add(String question, Answer answer) {
    turns.add(new Turn(question, answer));
  }

  void clear() {
    turns.clear();
    written.clear();
  }

  Optional<Answer> last() {
    return turns.isEmpty() ? Optional.empty() : Optional.of(turns.getLast().answer());
  }

  /** Replaces only a file that holds an earlier state of this same conversation. */
  void save(Host host, Path file) {
    if (turns.isEmpty()) {
      throw Failure.usage("There is nothing to save yet.", "Ask something first.");
    }
    String text = turns.stream().map(Transcript::markdown).collect(Collectors.joining("\n---\n\n"));
    try {
      Files.write(
          file,
          ApiKey.hide(Text.printable(text), ApiKey.cleaned(host)).getBytes(UTF_8),
          written.contains(file) ? StandardOpenOption.CREATE : StandardOpenOption.CREATE_NEW,
          StandardOpenOption.TRUNCATE_EXISTING);
      written.add(file);
    } catch (IOException e) {
      throw Failure.usage(
          "Cannot write " + file + ": " + Disk.reason(e) + ".", "Give another name.");
    }
  }

  private static String markdown(Turn turn) {
    Answer answer = turn.answer();
    StringBuilder text = new StringBuilder();
    turn.question().lines().forEach(line -> text.append("> ").append(line).append('\n'));
    text.append('\n').append(answer.text().strip()).append("\n\n");
    answer.citations().forEach(source -> text.append("- ").append(source.line()).append('\n'));
    text.append(answer.citations().isEmpty() ? "" : "\n");
    answer.notes().forEach(note -> text.append("Note: ").append(note).append("\n\n"));
    return text + "*" + answer.backend() + " · " + answer.model() + " · " + answer.id() + "*\n";
  }
}
