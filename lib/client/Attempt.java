package lib.client;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import lib.core.Answer;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Handle;
import lib.core.Reason;
import lib.core.Run;
import lib.core.StopSignal;
import lib.host.Host;
import lib.host.Invocation;
import lib.store.Runs;
import lib.store.Setting;
import lib.store.Settings;
import org.jspecify.annotations.Nullable;

/** One backend's go at a job: saves the run as it starts and as it ends, and settles its cost. */
final class Attempt implements Events {
  /** What all the attempts of one client share. */
  record Shared(
      Backends backends,
      Runs runs,
      Budget budget,
      Run.Origin origin,
      Settings settings,
      Host host) {
    boolean keepsText() {
      return settings.isOn(Setting.HISTORY, true);
    }
  }

  /** A call of the backend. Empty if it was not to wait, and the run is still going. */
  interface Step {
    Optional<Answer> take(Events events, StopSignal stop);
  }

  private final Shared shared;
  private final Job job;
  private final Events events;
  private final Run.Request request;
  private final IdleTimeout idle;
  private final Set<String> troubles = new LinkedHashSet<>();
  private final boolean keepsText;
  private boolean saves = true;
  private boolean recordsSending;
  private @Nullable Run run;

  Attempt(Shared shared, Job job, Events events, Run.Request request, Duration idleLimit) {
    this.shared = shared;
    this.job = job;
    this.events = events;
    this.request = request;
    keepsText = shared.keepsText();
    idle = new IdleTimeout(shared.host().ticker(), idleLimit, job.stop());
  }

  /** For a run whose file is damaged, and must not be overwritten. */
  Attempt withoutSaving() {
    saves = false;
    return this;
  }

  /** Leaves a trace of a request that gets no reply, even if the process is killed meanwhile. */
  Attempt onRecord() {
    recordsSending = true;
    return this;
  }

  Optional<Answer> ask(Step asking) {
    try {
      return take(asking).map(answer -> followable(completed(answer)));
    } catch (Failure failure) {
      shared.budget().settle(request.charge(), failure);
      if (recordsSending && run == null && failure.fate() == Failure.Fate.UNSPENT) {
        shared.runs().delete(job.id());
      }
      throw failed(failure);
    }
  }

  /** {@code known} is null for an id that no saved run has. */
  Optional<Answer> collect(@Nullable Run known, Step collecting) {
    run = known;
    if (known != null) {
      job.markSaved();
    }
    boolean isNews = known != null && known.state() != Run.State.COMPLETED;
    try {
      Optional<Answer> answer = take(collecting);
      if (answer.isEmpty()) {
        stillRunning();
      }
      return answer.map(this::completed).map(whole -> isNews ? followable(whole) : whole);
    } catch (Failure failure) {
      throw notCollected(failure);
    }
  }

  private Optional<Answer> take(Step step) {
    try (idle) {
      Optional<Answer> answer = step.take(this, idle.stop());
      if (answer.isEmpty()) {
        shared.budget().settle(request.charge(), (Double) null);
      }
      return answer;
    } catch (RuntimeException | Error thrown) {
      Failure failure = idle.explain(Failure.of(thrown));
      // A fault of ours, or a lack of memory, leaves the run itself sound.
      throw failure.reason() == Reason.BUG && run != null
          ? failure.withFate(Failure.Fate.RUNNING)
          : failure;
    }
  }

  private Answer completed(Answer answer) {
    Run begun = run != null ? run : job.begin(new Handle(answer.id()), request);
    // The cost first: a run still marked as running is settled again when it is collected.
    shared.budget().settle(request.charge(), answer.costUsd()).ifPresent(troubles::add);
    Answer saved = answer.saved(begun.id(), request.notes());
    save(begun.ended(Run.State.COMPLETED, saved, null));
    if (troubles.isEmpty()) {
      return saved;
    }
    Answer noted = saved.saved(saved.id(), List.copyOf(troubles));
    job.update(begun.ended(Run.State.COMPLETED, noted, null));
    return noted;
  }

  /** Makes it the answer that {@code -c} follows up, if a person both asked for it and gets it. */
  private Answer followable(Answer answer) {
    try {
      if (answer.calls().isEmpty() && request.origin().isPerson() && shared.origin().isPerson()) {
        shared.runs().markLast(answer.id());
      }
      return answer;
    } catch (Failure failure) {
      String why = troubles.isEmpty() ? " " + failure.getMessage() : "";
      return answer.saved(answer.id(), List.of("-c will not find this answer." + why));
    }
  }

  private Failure notCollected(Failure failure) {
    if (failure.fate() != Failure.Fate.UNSPENT) {
      shared.budget().settle(request.charge(), failure);
    }
    if (run != null && failure.reason() == Reason.UNKNOWN_RUN) {
      // Another account's key gets the same reply, so a later look tries again.
      return failed(failure.spent(null));
    }
    if (failure.fate() == Failure.Fate.RUNNING) {
      stillRunning();
    }
    if (failure.fate() != Failure.Fate.UNSPENT) {
      return failed(failure);
    }
    if (run == null || run.state() == Run.State.FAILED || run.state() == Run.State.CANCELLED) {
      return failure;
    }
    // Only our look failed. The run was paid for, and asking again would pay twice.
    String repair =
        failure.kind() == Failure.Kind.NETWORK
            ? ""
            : " " + Invocation.inHint(shared.host(), failure.hint());
    return failed(
        failure
            .withText((failure.getMessage() + repair).strip(), "")
            .withFate(Failure.Fate.RUNNING));
  }

  /** A run that was taken for failed, as under another account's key, turns out to go on. */
  private void stillRunning() {
    if (run != null && run.state() == Run.State.FAILED) {
      save(Run.running(run.id(), run.handle(), request));
    }
  }

  private Failure failed(Failure failure) {
    if (run == null) {
      return failure;
    }
    if (failure.fate() == Failure.Fate.RUNNING) {
      return failure
          .withText(
              failure.getMessage() + " The run's id is " + run.id() + ".",
              shared.backends().howToCollect(run))
          .leaving(run.id());
    }
    boolean cancelled = failure.kind() == Failure.Kind.INTERRUPTED;
    save(run.ended(cancelled ? Run.State.CANCELLED : Run.State.FAILED, null, failure.getMessage()));
    return failure;
  }

  private void save(Run now) {
    boolean first = run == null;
    run = now;
    job.update(now);
    try {
      Run stored = keepsText ? now : now.withoutText();
      if (saves && (first || stored.answer() != null || changesSaved(stored))) {
        shared.runs().save(stored);
      }
    } catch (Failure | OutOfMemoryError thrown) {
      Failure failure = Failure.of(thrown);
      if (now.state() != Run.State.RUNNING) {
        troubles.add("This answer was not saved. " + failure.getMessage());
      } else if (first) {
        note("Run " + now.id() + " was not saved, so keep its id. " + failure.getMessage());
      }
    }
  }

  /**
   * Whether a run with no answer should replace its file, which another process may have written
   * meanwhile. Writing the same end again would move an old run to the top of the history.
   */
  private boolean changesSaved(Run now) {
    Run saved = shared.runs().findIntact(now.id()).orElse(null);
    return saved == null
        || switch (saved.state()) {
          case RUNNING -> true;
          case COMPLETED -> saved.answer() == null && now.state() == Run.State.FAILED;
          case FAILED -> now.state() != Run.State.FAILED;
          case CANCELLED -> now.state() == Run.State.COMPLETED;
        };
  }

  @Override
  public void sending() {
    if (recordsSending && run == null) {
      Run unnamed =
          Run.running(job.id(), new Handle(""), request).ended(Run.State.FAILED, null, null);
      shared.runs().save(keepsText ? unnamed : unnamed.withoutText());
    }
    events.sending();
  }

  @Override
  public void started(Handle handle) {
    boolean first = run == null;
    // A backend that has to ask again names another handle, and the run keeps its id.
    Run now = run == null ? job.begin(handle, request) : Run.running(run.id(), handle, request);
    // Looking at a run that has ended names it too, and must not start it again.
    if (run == null || run.state() == Run.State.RUNNING) {
      save(now);
    }
    idle.reset();
    events.started(handle);
    if (first) {
      events.saved(now);
      job.markSaved();
    }
  }

  @Override
  public void progress(String activity) {
    idle.reset();
    job.report(activity);
    events.progress(activity);
  }

  @Override
  public boolean wantsText() {
    return events.wantsText();
  }

  @Override
  public void text(String more) {
    idle.reset();
    events.text(more);
  }

  @Override
  public void preview(String textSoFar) {
    idle.reset();
    job.report("Writing the answer");
    events.preview(textSoFar);
  }

  @Override
  public void note(String note) {
    job.note(note);
    events.note(note);
  }

  @Override
  public void step(String line) {
    events.step(line);
  }

  @Override
  public boolean confirm(String question) {
    return idle.pausedFor(() -> events.confirm(question));
  }
}
