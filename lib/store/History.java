package lib.store;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import lib.core.Failure;
import lib.core.Names;
import lib.core.Run;

/** Finds saved runs as people look for them: the latest, by words, or by the start of an id. */
public final class History {
  /** Stands for the user's own latest run wherever an id is taken. */
  public static final String LAST = "last";

  /** Starts the id of each row of a batch, so that thousands can be passed over unopened. */
  public static final String BATCH_PREFIX = "batch_";

  private static final int SEARCHED_AT_ONCE = 256;
  private static final Set<String> ORIGIN = Set.of("origin");
  private static final Set<String> ORIGIN_AND_TEXT = Set.of("origin", "question", "answer");
  private static final Set<Run.Origin> PEOPLE =
      Stream.of(Run.Origin.values()).filter(Run.Origin::isPerson).collect(Collectors.toSet());

  private final Runs runs;
  private final Consumer<Failure> onDamage;

  /** A damaged file is reported and skipped. */
  public History(Runs runs, Consumer<Failure> onDamage) {
    this.runs = runs;
    this.onDamage = onDamage;
  }

  /**
   * The id that the user means by {@code last} or by the start of one, with or without its part up
   * to the underscore. Anything else comes back as it is, since Perplexity may know it.
   */
  public String resolve(String typed) {
    String id = typed.strip();
    if (id.equals(LAST)) {
      return last();
    }
    if (!Runs.isId(id) || runs.has(id)) {
      return id;
    }
    List<String> found =
        runs.ids().stream()
            .filter(one -> one.startsWith(id) || one.startsWith(id, one.indexOf('_') + 1))
            .sorted()
            .toList();
    if (found.size() > 1) {
      throw Failure.usage(
          found.size()
              + " ids start with "
              + id
              + ", such as "
              + found.get(0)
              + " and "
              + found.get(1)
              + ".",
          "Give more of it.");
    }
    return found.isEmpty() ? id : found.getFirst();
  }

  /** The latest first, from these origins, and holding all these words, in any letter case. */
  public Stream<Run> find(Set<Run.Origin> origins, List<String> words) {
    return matching(latestFirst(origins).stream(), origins, words);
  }

  public boolean hasBatchRows() {
    return runs.ids().stream().anyMatch(id -> id.startsWith(BATCH_PREFIX));
  }

  /** The id of the answer that {@code -c} follows up. */
  public Optional<String> lastAnswer() {
    try {
      return runs.lastId().filter(runs::has);
    } catch (Failure damage) {
      // The record is not synced, so a power cut can empty it. The runs tell the same.
      onDamage.accept(
          damage.withText(damage.getMessage() + " Your latest saved answer is used.", ""));
      return find(PEOPLE, List.of())
          .filter(run -> run.state() == Run.State.COMPLETED)
          .map(Run::id)
          .findFirst();
    }
  }

  /** The last answer, unless a later question has got none, whether it still waits or failed. */
  private String last() {
    Optional<String> answered = lastAnswer();
    Stream<String> later =
        latestFirst(PEOPLE).stream().takeWhile(id -> !answered.equals(Optional.of(id)));
    return matching(later, PEOPLE, List.of())
        .filter(run -> answered.isEmpty() || run.state() != Run.State.COMPLETED)
        .map(Run::id)
        .findFirst()
        .or(() -> answered)
        .orElseThrow(() ->
            Failure.usage(
                "You have no saved answer yet.",
                "Ask something, or give an id from pplx history."));
  }

  private List<String> latestFirst(Set<Run.Origin> origins) {
    return runs.latestFirst(
        id -> origins.contains(Run.Origin.BATCH) || !id.startsWith(BATCH_PREFIX));
  }

  /** Reads a run whole only if the start of its file says that it is wanted. */
  private Stream<Run> matching(Stream<String> ids, Set<Run.Origin> origins, List<String> words) {
    Set<String> names = origins.stream().map(Names::of).collect(Collectors.toSet());
    Predicate<String> wanted = id -> mayMatch(id, names, words);
    Stream<String> found =
        words.isEmpty()
            ? ids.filter(wanted)
            : ids.gather(Gatherers.windowFixed(SEARCHED_AT_ONCE))
                .flatMap(some -> some.parallelStream().filter(wanted).toList().stream());
    return found.flatMap(id -> runs.find(id, onDamage).stream());
  }

  /** True for a damaged file too, so that reading it whole reports what is wrong. */
  private boolean mayMatch(String id, Set<String> origins, List<String> words) {
    Map<String, String> texts = runs.peek(id, words.isEmpty() ? ORIGIN : ORIGIN_AND_TEXT);
    if (!texts.containsKey("origin")) {
      return true;
    }
    String question = texts.getOrDefault("question", "");
    String answer = texts.getOrDefault("answer", "");
    return origins.contains(texts.get("origin"))
        && words.stream().allMatch(word -> holds(question, word) || holds(answer, word));
  }

  /** In any letter case. Making each answer lower case would take a quarter of a search's time. */
  private static boolean holds(String text, String word) {
    int first = word.codePointAt(0);
    int upper = Character.toUpperCase(first);
    return holds(text, word, upper) || holds(text, word, Character.toLowerCase(upper));
  }

  private static boolean holds(String text, String word, int first) {
    for (int at = text.indexOf(first); at >= 0; at = text.indexOf(first, at + 1)) {
      if (text.regionMatches(true, at, word, 0, word.length())) {
        return true;
      }
    }
    return false;
  }
}
