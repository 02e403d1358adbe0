package lib.client;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.BackgroundRuns;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Handle;
import lib.core.Mode;
import lib.core.Options;
import lib.core.Reason;
import lib.core.Run;
import lib.store.Runs;

/** Does a job that gets the answer to a run which has already started. Never asks again. */
record Collector(Attempt.Shared shared, String id, Events events) {
  /** Unless it {@code waits}, it looks only once, and is empty if the run is still going. */
  Optional<Answer> collect(Job job, boolean waits) {
    Optional<Run> saved;
    try {
      saved = shared.runs().find(id);
    } catch (Failure damage) {
      if (damage.kind() == Failure.Kind.USAGE) {
        throw damage;
      }
      Backend backend =
          shared
              .backends()
              .thatMayHold(id)
              .filter(one -> one.recognises(id))
              .orElseThrow(() -> damage);
      String note = damage.getMessage() + " The run was fetched from Perplexity instead.";
      return unsaved(job, backend, List.of(note))
          .withoutSaving()
          .collect(null, step(backend, new Handle(id), waits));
    }
    if (saved.isEmpty()) {
      // The API keeps runs that were started elsewhere, or that could not be saved here.
      Backend backend = shared.backends().thatMayHold(id).orElseThrow(() -> Runs.unknown(id));
      return unsaved(job, backend, List.of()).collect(null, step(backend, new Handle(id), waits));
    }
    Run run = saved.get();
    job.update(run);
    if (run.answer() != null) {
      return withOwedFiles(run, job).or(() -> Optional.ofNullable(run.answer()));
    }
    if (run.gotNoReply()) {
      throw Failure.failed(
              "Perplexity never replied to this request, which may have been billed.",
              "Ask it again.")
          .because(Reason.NO_REPLY)
          .spent(null);
    }
    // A failure is final, except on a backend that can be asked about the run again.
    if (run.state() == Run.State.FAILED
        && run.error() != null
        && !(shared.backends().find(run.backend()).orElse(null) instanceof BackgroundRuns)) {
      throw Failure.failed(run.error(), "Ask it again.").spent(null);
    }
    Backend backend = shared.backends().named(run.backend());
    return new Attempt(shared, job, events, run.request(), Duration.ZERO)
        .collect(run, step(backend, run.handle(), waits));
  }

  /** The answer anew, if a file that its run made is still to be fetched and the run can be had. */
  private Optional<Answer> withOwedFiles(Run run, Job job) {
    if (!(shared.backends().find(run.backend()).orElse(null) instanceof BackgroundRuns backend)
        || !backend.owesFiles(run.handle())) {
      return Optional.empty();
    }
    try {
      Optional<Answer> anew =
          backend
              .look(run.handle(), Events.NONE, job.stop())
              .map(answer -> answer.saved(run.id(), run.request().notes()));
      anew.ifPresent(answer ->
          shared
              .runs()
              .save(
                  new Run(
                      run.id(),
                      run.handle(),
                      run.request(),
                      run.state(),
                      run.endedAt(),
                      answer,
                      null)));
      return anew;
    } catch (Failure failure) {
      events.note("A file of this run is still not saved. " + failure.getMessage());
      return Optional.empty();
    }
  }

  private Attempt unsaved(Job job, Backend backend, List<String> notes) {
    Run.Request request =
        new Run.Request(
            backend.name(),
            shared.origin(),
            Mode.RESEARCH,
            "",
            "",
            Options.NONE,
            false,
            null,
            null,
            notes,
            Instant.now());
    return new Attempt(shared, job, events, request, Duration.ZERO);
  }

  private static Attempt.Step step(Backend backend, Handle handle, boolean waits) {
    return waits
        ? (heard, stop) -> Optional.of(backend.collect(handle, heard, stop))
        : (heard, stop) -> Backends.withBackgroundRuns(backend).look(handle, heard, stop);
  }
}
