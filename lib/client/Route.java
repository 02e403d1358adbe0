package lib.client;

import java.time.Duration;
import java.util.function.BiFunction;
import lib.core.Backend;
import lib.core.Question;
import org.jspecify.annotations.Nullable;

/**
 * Where a question goes. What is null comes from the settings, else the default.
 *
 * @param backend a backend's name, or {@code ui}
 * @param fallbackModel the fallback's model; the question's own is for the first backend
 * @param thread the id of the run to follow up, which also decides the backend
 * @param timeout how long a subscription backend may tell nothing; zero for its own limits
 * @param tailor a last change to the question, once its backend is known
 */
public record Route(
    @Nullable String backend,
    @Nullable String fallback,
    @Nullable String fallbackModel,
    @Nullable String thread,
    Duration timeout,
    BiFunction<Backend, Question, Question> tailor) {
  public static final Route DEFAULT = to(null);

  public static Route to(@Nullable String backend) {
    return new Route(backend, null, null, null, Duration.ZERO, (_, question) -> question);
  }

  public Route orElse(@Nullable String name, @Nullable String model) {
    return new Route(backend, name, model, thread, timeout, tailor);
  }

  public Route inThread(@Nullable String id) {
    return new Route(backend, fallback, fallbackModel, id, timeout, tailor);
  }

  public Route within(Duration limit) {
    return new Route(backend, fallback, fallbackModel, thread, limit, tailor);
  }

  public Route tailored(BiFunction<Backend, Question, Question> change) {
    return new Route(backend, fallback, fallbackModel, thread, timeout, change);
  }
}
