package lib.store;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import lib.core.Failure;
import lib.core.Run;

/** Finds saved runs as people look for them: the latest, by words, or by the start of an id. */
public final class History {
  /** Stands for the user's own latest run wherever an id is taken. */
  public static final String LAST = "last";

  /** Starts the id of each row of a batch, so that thousands can be passed over unopened. */
  private static final String BATCH_PREFIX = "batch_";

  private static final int SEARCHED_AT_ONCE = 256;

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

  /** The latest first, from these origins, and holding all these lower-case words. */
  public Stream<Run> find(Set<Run.Origin> origins, List<String> words) {
    Stream<String> ids =
        runs
            .latestFirst(id -> origins.contains(Run.Origin.BATCH) || !id.startsWith(BATCH_PREFIX))
            .stream();
    if (!words.isEmpty()) {
      ids =
          ids.gather(Gatherers.windowFixed(SEARCHED_AT_ONCE))
              .flatMap(
                  some -> some.parallelStream().filter(id -> holds(id, words)).toList().stream());
    }
    return ids.flatMap(id -> runs.find(id, onDamage).stream())
        .filter(run -> origins.contains(run.origin()));
  }

  public boolean hasBatchRows() {
    return runs.ids().stream().anyMatch(id -> id.startsWith(BATCH_PREFIX));
  }

  private boolean holds(String id, List<String> words) {
    try {
      String text = runs.textOf(id).toLowerCase(Locale.ROOT);
      return words.stream().allMatch(text::contains);
    } catch (Failure damage) {
      onDamage.accept(damage);
      return false;
    }
  }

  /** The last answer, unless a later question is still waiting for its own. */
  private String last() {
    Optional<String> answered = runs.lastId().filter(runs::has);
    return runs.latestFirst(id -> !id.startsWith(BATCH_PREFIX)).stream()
        .takeWhile(id -> !answered.equals(Optional.of(id)))
        .flatMap(id -> runs.findIntact(id).stream())
        .filter(run ->
            run.origin().isPerson()
                && (answered.isEmpty() ? run.mayYieldAnswer() : run.state() == Run.State.RUNNING))
        .map(Run::id)
        .findFirst()
        .or(() -> answered)
        .orElseThrow(() ->
            Failure.usage(
                "You have no saved answer yet.",
                "Ask something, or give an id from pplx history."));
  }
}
