package lib.client;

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
 * @param tailor a last change to the question, once its backend is known
 */
public record Route(
    @Nullable String backend,
    @Nullable String fallback,
    @Nullable String fallbackModel,
    @Nullable String thread,
    BiFunction<Backend, Question, Question> tailor) {
  public static final Route DEFAULT = to(null);

  public static Route to(@Nullable String backend) {
    return new Route(backend, null, null, null, (_, question) -> question);
  }

  public Route orElse(@Nullable String name, @Nullable String model) {
    return new Route(backend, name, model, thread, tailor);
  }

  public Route inThread(@Nullable String id) {
    return new Route(backend, fallback, fallbackModel, id, tailor);
  }

  public Route tailored(BiFunction<Backend, Question, Question> change) {
    return new Route(backend, fallback, fallbackModel, thread, change);
  }
}
