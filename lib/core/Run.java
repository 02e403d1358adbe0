package lib.core;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One question as it is saved: what was asked, and where that stands.
 *
 * @param id the handle's id, unless someone needed an id before the run had started
 * @param answer absent until it is whole, and when history is off
 */
public record Run(
    String id,
    Handle handle,
    Request request,
    State state,
    @Nullable Instant endedAt,
    @Nullable Answer answer,
    @Nullable String error) {
  /** The error of a run that someone cancelled. */
  public static final String CANCELLED = "The run was cancelled.";

  /**
   * What is known of a run before it starts.
   *
   * @param mode the one that it runs in, which its model can decide
   * @param model as asked for; empty for the default
   * @param question empty when history is off
   * @param options as the user gave them or the thread carried them over, without any defaults
   * @param optionsWithheld whether guidance or filters are missing because history is off
   * @param parent the run that this one follows up
   * @param charge the run's entry in the spend ledger
   * @param notes known before the answer, such as why a fallback was used
   */
  public record Request(
      String backend,
      Origin origin,
      Mode mode,
      String model,
      String question,
      Options options,
      boolean optionsWithheld,
      @Nullable String parent,
      @Nullable String charge,
      List<String> notes,
      Instant createdAt) {
    public Request {
      notes = List.copyOf(notes);
    }

    /** Guidance, a schema and the names of sites all tell what a question was about. */
    Request withoutText() {
      Options kept =
          options
              .edit()
              .system(null)
              .schema(null)
              .filters(options.filters().withDomains(List.of()))
              .build();
      boolean withheld =
          optionsWithheld || options.system() != null || options.filters().hasDomains();
      return new Request(
          backend, origin, mode, model, "", kept, withheld, parent, charge, List.of(), createdAt);
    }
  }

  /** Who asked. */
  public enum Origin {
    CLI,
    CHAT,
    MCP,
    SCRIPT,
    BATCH;

    /** Only a person's own questions move the thread that {@code -c} continues. */
    public boolean isPerson() {
      return this == CLI || this == CHAT;
    }
  }

  /** Where the run stood when we last knew. */
  public enum State {
    RUNNING,
    COMPLETED,
    FAILED,
    CANCELLED
  }

  public static Run running(String id, Handle handle, Request request) {
    return new Run(id, handle, request, State.RUNNING, null, null, null);
  }

  public Run ended(State end, @Nullable Answer result, @Nullable String cause) {
    return new Run(id, handle, request, end, Instant.now(), result, cause);
  }

  /** The run without a word of what was asked or answered. */
  public Run withoutText() {
    return new Run(id, handle, request.withoutText(), state, endedAt, null, null);
  }

  /** Whether Perplexity never named the run: it cannot be collected, yet may have been billed. */
  public boolean gotNoReply() {
    return handle.id().isEmpty();
  }

  /** Whether it has an answer, here or at Perplexity, or may yet get one. */
  public boolean mayYieldAnswer() {
    return state == State.RUNNING || state == State.COMPLETED;
  }

  public String backend() {
    return request.backend();
  }

  public Origin origin() {
    return request.origin();
  }

  public Mode mode() {
    return request.mode();
  }

  public String question() {
    return request.question();
  }

  public Instant createdAt() {
    return request.createdAt();
  }
}
