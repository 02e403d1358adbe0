package lib.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static lib.render.SafeMarkdown.link;
import static lib.render.SafeMarkdown.literal;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import lib.core.Answer;
import lib.core.Citation;
import lib.core.ListedSource;
import lib.core.Run;
import lib.core.Text;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/**
 * A thread as a document to keep or to hand on.
 *
 * @param whole false if the thread began with turns that were not saved
 * @param check Markdown on what the sources say about the last answer; empty if nobody looked
 */
public record ThreadReport(List<Turn> turns, boolean whole, String check) {
  public static final ThreadReport EMPTY = new ThreadReport(List.of(), true, "");

  private static final String NOT_WHOLE =
      "*This thread had earlier turns, which were not saved.*\n\n";
  private static final int LONGEST_TITLE = 160;

  /** One question with its answer. The question is empty when history is off. */
  public record Turn(String question, Instant asked, Answer answer) {}

  /** The saved thread up to and with this run; empty for null. */
  public static ThreadReport upTo(@Nullable String id, Function<String, Optional<Run>> saved) {
    List<Turn> turns = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    String next = id;
    while (next != null && seen.add(next)) {
      Run run = saved.apply(next).orElse(null);
      Answer answer = run == null ? null : run.answer();
      if (run == null || answer == null) {
        break;
      }
      turns.add(turn(run, answer));
      next = run.request().parent();
    }
    return new ThreadReport(turns.reversed(), next == null, "");
  }

  /** The thread of an answer that was collected, and so may not have been saved itself. */
  public static ThreadReport endingIn(Answer answer, Function<String, Optional<Run>> saved) {
    Optional<Run> run = saved.apply(answer.id());
    return upTo(run.map(last -> last.request().parent()).orElse(null), saved)
        .then(run.map(last -> turn(last, answer)).orElse(new Turn("", Instant.now(), answer)));
  }

  /** In agent mode what was sent goes on with local files, which a report must not pass on. */
  private static Turn turn(Run run, Answer answer) {
    String question =
        run.request().options().holdsLocalFiles()
            ? run.question().strip().lines().findFirst().orElse("")
            : run.question();
    return new Turn(question, run.request().createdAt(), answer);
  }

  public ThreadReport then(Turn turn) {
    List<Turn> more = new ArrayList<>(turns);
    more.add(turn);
    return new ThreadReport(more, whole, "");
  }

  public ThreadReport checked(String findings) {
    return new ThreadReport(turns, whole, findings);
  }

  public String markdown() {
    List<String> parts = new ArrayList<>();
    for (Turn turn : turns) {
      String all =
          question(turn) + "\n" + SafeMarkdown.linked(body(turn)) + "\n" + sources(turn.answer());
      parts.add(all);
    }
    return (whole ? "" : NOT_WHOLE)
        + String.join("\n---\n\n", parts)
        + (check.isEmpty() ? "" : "\n" + check);
  }

  public String html() {
    StringBuilder body = new StringBuilder(whole ? "" : Html.section("question", NOT_WHOLE));
    for (Turn turn : turns) {
      body.append(Html.section("question", question(turn)));
      body.append(Html.answer(body(turn)));
      body.append(Html.section("sources", sources(turn.answer())));
    }
    body.append(check.isEmpty() ? "" : Html.section("check", check));
    return Html.page(title(turns.getFirst()), body.toString());
  }

  /** The answer to a schema is shown as code, so that none of it is taken for Markdown. */
  private static Answer body(Turn turn) {
    Answer answer = turn.answer();
    return answer.text().startsWith("{")
            && Json.parseOrAbsent(answer.text().getBytes(UTF_8)).isObject()
        ? answer.part("```json\n" + answer.text() + "\n```", answer.citations())
        : answer;
  }

  private static String title(Turn turn) {
    return Text.brief(
        turn.question().strip().lines().findFirst().orElse("An answer from Perplexity"),
        LONGEST_TITLE);
  }

  /** A question that is too long for a heading is quoted in full below it. */
  private static String question(Turn turn) {
    Answer answer = turn.answer();
    String day = LocalDate.ofInstant(turn.asked(), ZoneId.systemDefault()).toString();
    String head =
        "# "
            + literal(title(turn))
            + "\n\n*"
            + literal(day + " · " + answer.byline() + " · " + answer.id())
            + "*\n";
    String asked = turn.question().strip();
    return asked.isEmpty() || Text.oneLine(asked).equals(title(turn))
        ? head
        : asked
            .lines()
            .map(line -> line.isBlank() ? ">" : "> " + literal(line) + "  ")
            .collect(Collectors.joining("\n", head + "\n", "\n"));
  }

  private static String sources(Answer answer) {
    StringBuilder text = new StringBuilder();
    answer.notes().forEach(note -> text.append("\nNote: ").append(literal(note)).append('\n'));
    List<Citation> cited = answer.cited();
    list(text, "Sources", cited);
    Set<String> urls = cited.stream().map(Citation::url).collect(Collectors.toSet());
    list(
        text,
        "Found, but not cited",
        answer.citations().stream().filter(source -> !urls.contains(source.url())).toList());
    return text.toString();
  }

  /** The address is written out, since paper has no links. */
  private static void list(StringBuilder text, String heading, List<Citation> sources) {
    text.append(sources.isEmpty() ? "" : "\n## " + heading + "\n\n");
    for (ListedSource listed : ListedSource.of(sources)) {
      Citation source = listed.citation();
      text.append("- ").append(listed.markers()).append(' ');
      text.append(source.title().isBlank() ? "" : literal(source.title()) + " · ");
      text.append(source.date().isBlank() ? "" : literal(source.date()) + " · ");
      text.append(link(source.url(), source.url())).append('\n');
    }
  }
}
