package lib.core;

/** What happens while a question is being answered. Called from any thread, one call at a time. */
public interface Events {
  Events NONE =
      new Events() {
        @Override
        public boolean wantsText() {
          return false;
        }
      };

  /** A request has had its turn and leaves now. Not every backend tells this. */
  default void sending() {}

  /**
   * The run exists upstream. A backend calls this as soon as it can name the run, before it waits,
   * and again, with the same id, when the handle gains data. The client saves it at once.
   */
  default void started(Handle handle) {}

  /** The client has put a new run on record, under the id that it will keep. */
  default void saved(Run run) {}

  /** What Perplexity is doing, in a few words. */
  default void progress(String activity) {}

  /** False lets a backend save the work of {@link #text}, for a caller that shows only the end. */
  default boolean wantsText() {
    return true;
  }

  /** More of the answer, its markers already final. */
  default void text(String more) {}

  /** The whole answer so far, which the final text may change. Replaces the previous preview. */
  default void preview(String textSoFar) {}

  /** Something to tell the user now, because the process may not live to give an answer. */
  default void note(String note) {}

  /** A line that stays, such as a file that agent mode reads. Never part of the answer. */
  default void step(String line) {}

  /** A fallback takes over: the preview so far is void. */
  default void restarted() {}

  /** Asks the user a yes-or-no question. The answer is no wherever nobody is at a terminal. */
  default boolean confirm(String question) {
    return false;
  }
}
