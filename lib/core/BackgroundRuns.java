package lib.core;

import java.util.Optional;

/** A backend whose runs go on, and stay to be fetched, with nobody connected to them. */
public interface BackgroundRuns extends Backend {
  /**
   * Whether the id looks like one of its own, so that a run which was not saved here may be had.
   */
  boolean recognises(String id);

  /** Starts the run without waiting for it. Empty if it is still going, as it usually is. */
  Optional<Answer> submit(Question question, Events events, StopSignal stop);

  /** Looks at the run once. Empty if it is still going. */
  Optional<Answer> look(Handle handle, Events events, StopSignal stop);

  /** Whether an ended run made a file that is not saved yet, which another look would fetch. */
  boolean owesFiles(Handle handle);

  /** Asks Perplexity to end the run. False if it had ended already or is unknown. */
  boolean cancel(Handle handle, StopSignal stop);
}
