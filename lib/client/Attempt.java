package lib.client;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Handle;
import lib.core.Question;
import lib.core.Run;
import lib.store.Setting;
import org.jspecify.annotations.Nullable;

/** One backend's go at a job: saves the run as it starts and as it ends, and settles its cost. */
final class Attempt implements Events {
  private final Client client;
  private final Job job;
  private final Events events;
  private final boolean keepsText;
  private final boolean saves;
  private final Run template;
  private final Silence silence;
  private final Set<String> troubles = new LinkedHashSet<>();
  private @Nullable Run run;

  /**
   * Prepares the attempt.
   *
   * @param template the run, but for its id and handle
   * @param saves false where a damaged file is in the way
   */
  Attempt(
      Client client, Job job, Events events, Run template, boolean saves, Duration silenceLimit) {
    this.client = client;
    this.job = job;
    this.events = events;
    this.template = template;
    this.saves = saves;
    keepsText = client.settings().isOn(Setting.HISTORY, true);
    silence = new Silence(silenceLimit, job.stop());
  }

  Answer ask(Backend backend, Question question) {
    Answer answer;
    try (silence) {
      answer = backend.ask(question, this, silence.stop());
    } catch (RuntimeException | Error thrown) {
      Failure failure = silence.explain(Failure.of(thrown));
      if (thrown instanceof OutOfMemoryError && run != null) {
        // The run itself is sound, and a process with more memory can still collect it.
        failure = failure.withFate(Failure.Fate.RUNNING);
      }
      client.budget().settle(template.charge(), failure);
      throw failed(failure);
    }
    Answer saved = completed(answer);
    if (saved.calls().isEmpty()
        && (template.origin() == Run.Origin.CLI || template.origin() == Run.Origin.CHAT)) {
      try {
        client.runs().markLast(saved.id());
      } catch (Failure failure) {
        String why = troubles.isEmpty() ? " " + failure.getMessage() : "";
        return saved.saved(saved.id(), List.of("-c will not find this answer." + why));
      }
    }
    return saved;
  }

  /** {@code known} is false for an id that no saved run has. */
  Answer collect(Backend backend, boolean known) {
    if (known) {
      run = template;
      job.update(template);
    }
    try (silence) {
      return completed(backend.collect(template.handle(), this, silence.stop()));
    } catch (Failure failure) {
      // A refusal to look says nothing about the run itself.
      if (failure.fate() == Failure.Fate.UNSPENT) {
        throw failure;
      }
      client.budget().settle(template.charge(), failure);
      throw failed(failure);
    }
  }

  private Answer completed(Answer answer) {
    Run begun = run != null ? run : begin(new Handle(answer.id()));
    // The cost first: a run still marked as running is settled again when it is collected.
    client.budget().settle(template.charge(), answer.costUsd()).ifPresent(troubles::add);
    Answer saved = answer.saved(begun.id(), template.notes());
    save(begun.ended(Run.State.COMPLETED, saved, null));
    return troubles.isEmpty() ? saved : saved.saved(saved.id(), List.copyOf(troubles));
  }

  private Failure failed(Failure failure) {
    if (run == null) {
      return failure;
    }
    if (failure.fate() == Failure.Fate.RUNNING) {
      return failure.withText(
          failure.getMessage() + " The run's id is " + run.id() + ".", client.howToCollect(run));
    }
    boolean cancelled = failure.kind() == Failure.Kind.INTERRUPTED;
    save(run.ended(cancelled ? Run.State.CANCELLED : Run.State.FAILED, null, failure.getMessage()));
    return failure;
  }

  private Run begin(Handle handle) {
    return job.begin(handle, id -> template.started(id, handle));
  }

  private void save(Run now) {
    boolean first = run == null;
    run = now;
    job.update(now);
    try {
      if (saves) {
        client.runs().save(keepsText ? now : now.withoutText());
      }
    } catch (Failure | OutOfMemoryError thrown) {
      Failure failure = Failure.of(thrown);
      if (now.state() != Run.State.RUNNING) {
        troubles.add("This answer was not saved. " + failure.getMessage());
      } else if (first) {
        events.note("Run " + now.id() + " was not saved, so keep its id. " + failure.getMessage());
      }
    }
  }

  @Override
  public void started(Handle handle) {
    save(begin(handle));
    silence.reset();
    events.started(handle);
  }

  @Override
  public void progress(String activity) {
    silence.reset();
    events.progress(activity);
  }

  @Override
  public boolean wantsText() {
    return events.wantsText();
  }

  @Override
  public void text(String more) {
    silence.reset();
    events.text(more);
  }

  @Override
  public void preview(String textSoFar) {
    silence.reset();
    events.preview(textSoFar);
  }

  @Override
  public void note(String note) {
    events.note(note);
  }

  @Override
  public boolean confirm(String question) {
    return silence.excuse(() -> events.confirm(question));
  }
}
