package lib.client;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import lib.core.Backend;
import lib.core.Question;
import org.jspecify.annotations.Nullable;

/**
 * Where a question goes. What is null comes from the settings, else the default.
 *
 * @param backend a backend's name, or {@code ui}
 * @param defaultModel takes the place of the saved model on the first backend
 * @param fallbackModel the fallback's model; the question's own is for the first backend
 * @param thread the id of the run to follow up, which also decides the backend
 * @param carriesOver whether a follow-up keeps those options of its thread that it does not give
 * @param timeout how long a subscription backend may tell nothing; zero for its own limits
 */
public record Route(
    @Nullable String backend,
    @Nullable String defaultModel,
    @Nullable String fallback,
    @Nullable String fallbackModel,
    @Nullable String thread,
    boolean carriesOver,
    Duration timeout,
    List<Adaptation> adaptations) {
  public static final Route DEFAULT = to(null);

  /**
   * A change to a question that depends on which backend gets it. Implement it as a public record,
   * since routes are compared to tell whether a question was asked before.
   */
  public interface Adaptation {
    Question adapt(Backend backend, Question question);
  }

  public static Route to(@Nullable String backend) {
    return new Route(backend, null, null, null, null, true, Duration.ZERO, List.of());
  }

  public Route withDefaultModel(@Nullable String model) {
    return new Route(
        backend, model, fallback, fallbackModel, thread, carriesOver, timeout, adaptations);
  }

  public Route orElse(@Nullable String name, @Nullable String model) {
    return new Route(backend, defaultModel, name, model, thread, carriesOver, timeout, adaptations);
  }

  public Route inThread(@Nullable String id) {
    return new Route(
        backend, defaultModel, fallback, fallbackModel, id, carriesOver, timeout, adaptations);
  }

  /** For a caller that keeps a thread's options itself, so that a user can also unset them. */
  public Route withoutCarryOver() {
    return new Route(
        backend, defaultModel, fallback, fallbackModel, thread, false, timeout, adaptations);
  }

  public Route within(Duration limit) {
    return new Route(
        backend, defaultModel, fallback, fallbackModel, thread, carriesOver, limit, adaptations);
  }

  /** With one more adaptation, which comes after the others. */
  public Route adapted(Adaptation change) {
    List<Adaptation> all = Stream.concat(adaptations.stream(), Stream.of(change)).toList();
    return new Route(
        backend, defaultModel, fallback, fallbackModel, thread, carriesOver, timeout, all);
  }
}
