package lib.core;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One question as it is saved.
 *
 * @param id the handle's id, unless someone needed an id before the run had started
 * @param model as asked for; empty for the default
 * @param question empty when history is off
 * @param parent the run that this one follows up
 * @param charge the run's entry in the spend ledger
 * @param notes known before the answer, such as why a fallback was used
 * @param answer absent until it is whole, and when history is off
 */
public record Run(
    String id,
    String backend,
    Handle handle,
    Origin origin,
    Mode mode,
    String model,
    String question,
    @Nullable String parent,
    boolean holdsLocalFiles,
    @Nullable String charge,
    List<String> notes,
    Instant createdAt,
    State state,
    @Nullable Instant endedAt,
    @Nullable Answer answer,
    @Nullable String error) {
  /** Who asked. Only the command line and the chat move the thread that {@code -c} continues. */
  public enum Origin {
    CLI,
    CHAT,
    MCP,
    SCRIPT
  }

  /** Where the run stood when we last knew. */
  public enum State {
    RUNNING,
    COMPLETED,
    FAILED,
    CANCELLED
  }

  public Run {
    notes = List.copyOf(notes);
  }

  /** This run, going on under this id and handle. */
  public Run started(String newId, Handle newHandle) {
    return new Run(
        newId,
        backend,
        newHandle,
        origin,
        mode,
        model,
        question,
        parent,
        holdsLocalFiles,
        charge,
        notes,
        createdAt,
        State.RUNNING,
        null,
        null,
        null);
  }

  public Run ended(State end, @Nullable Answer result, @Nullable String cause) {
    return new Run(
        id,
        backend,
        handle,
        origin,
        mode,
        model,
        question,
        parent,
        holdsLocalFiles,
        charge,
        notes,
        createdAt,
        end,
        Instant.now(),
        result,
        cause);
  }

  /** The run without a word of what was asked or answered. */
  public Run withoutText() {
    return new Run(
        id,
        backend,
        handle,
        origin,
        mode,
        model,
        "",
        parent,
        holdsLocalFiles,
        charge,
        List.of(),
        createdAt,
        state,
        endedAt,
        null,
        null);
  }
}
