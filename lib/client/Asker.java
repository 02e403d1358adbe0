package lib.client;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Price;
import lib.core.Question;
import lib.core.Run;
import lib.host.ApiKey;
import org.jspecify.annotations.Nullable;

/** Does a job that asks: plans it, reserves the money, and falls back if the user chose that. */
record Asker(
    Attempt.Shared shared, Planner planner, Question question, Route route, Events events) {
  /** How far an attempt goes. */
  private enum Goal {
    ANSWER,
    /** An answer, with the run on record even before Perplexity has named it. */
    RECORDED_ANSWER,
    START
  }

  /** Waits for the answer, from the first backend or else the fallback. */
  Optional<Answer> ask(Job job) {
    String second = shared.backends().fallback(route.fallback());
    try {
      return attempt(job, firstPlan(), Goal.ANSWER);
    } catch (Failure failure) {
      if (second == null
          || route.thread() != null
          || job.stop().requested()
          || !allowsFallback(failure)) {
        throw failure;
      }
      return fallBack(job, second, failure);
    }
  }

  /** Asks the first backend under the job's id, and leaves a trace of a request with no reply. */
  Optional<Answer> askOnRecord(Job job) {
    return attempt(job, firstPlan(), Goal.RECORDED_ANSWER);
  }

  /** Starts the run on the first backend, and leaves it going. */
  Optional<Answer> submit(Job job) {
    return attempt(job, firstPlan(), Goal.START);
  }

  private Plan firstPlan() {
    return planner.plan(question.options(), route);
  }

  private Optional<Answer> fallBack(Job job, String name, Failure failure) {
    Optional<Backend> first = shared.backends().ready(route.backend());
    if (first.isPresent() && first.equals(shared.backends().ready(name))) {
      throw failure;
    }
    String why =
        "The "
            + first.map(Backend::name).orElse("first")
            + " backend could not answer: "
            + failure.getMessage();
    try {
      Backend backend = shared.backends().named(name);
      Plan plan = planner.fallback(backend, question.options(), route);
      events.restarted();
      events.progress("Asking the " + backend.name() + " backend instead");
      return attempt(
          job, plan.withNote(why + " Fell back to " + backend.name() + "."), Goal.ANSWER);
    } catch (Failure again) {
      boolean neverAsked =
          again.fate() == Failure.Fate.UNSPENT
              && (again.kind() == Failure.Kind.SETUP || again.kind() == Failure.Kind.USAGE);
      throw neverAsked
          ? both(failure, again)
          : again.withText(again.getMessage() + " (" + why + ")", again.hint());
    }
  }

  private static boolean allowsFallback(Failure failure) {
    return failure.kind() != Failure.Kind.USAGE
        && failure.kind() != Failure.Kind.INTERRUPTED
        && failure.fate() != Failure.Fate.RUNNING;
  }

  private static Failure both(Failure first, Failure second) {
    return first.withText(
        first.getMessage() + " The fallback could not answer either: " + second.getMessage(),
        first.hint().equals(second.hint())
            ? first.hint()
            : first.hint() + " For the fallback: " + second.hint());
  }

  private Optional<Answer> attempt(Job job, Plan plan, Goal goal) {
    Backend backend = plan.backend();
    job.follow(plan);
    // An answer that quoted the key would print it and save it.
    Question sent = ApiKey.hide(planner.question(plan, question, route), shared.host());
    Attempt.Step step =
        goal == Goal.START
            ? (heard, stop) -> Backends.withBackgroundRuns(backend).submit(sent, heard, stop)
            : (heard, stop) -> Optional.of(backend.ask(sent, heard, stop));
    job.stop().check();
    Run.Request request =
        new Run.Request(
            backend.name(),
            shared.origin(),
            plan.mode(),
            Objects.requireNonNullElse(sent.model(), ""),
            sent.text(),
            ApiKey.hide(plan.chosen(), shared.host()),
            route.carriesOver()
                && plan.parent() != null
                && plan.parent().request().optionsWithheld(),
            plan.parent() == null ? null : plan.parent().id(),
            backend.priceOf(sent.options()).map(price -> reserve(price, job)).orElse(null),
            plan.notes(),
            Instant.now());
    Duration idleLimit = backend.boundsSilence() ? Duration.ZERO : route.timeout();
    Attempt attempt = new Attempt(shared, job, events, request, idleLimit);
    return (goal == Goal.RECORDED_ANSWER ? attempt.onRecord() : attempt).ask(step);
  }

  private @Nullable String reserve(Price price, Job job) {
    String waiting = "Waiting for the cost of an earlier request, to stay within the budget";
    Runnable onWait =
        () -> {
          job.report(waiting);
          events.progress(waiting);
        };
    return shared.budget().reserve(price, job.stop(), onWait);
  }
}
