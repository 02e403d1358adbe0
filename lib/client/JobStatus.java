package lib.client;

import java.util.List;
import lib.core.Answer;
import lib.core.Run;
import org.jspecify.annotations.Nullable;

/** What a wait for a {@link Job} came to, unless the job failed. */
public sealed interface JobStatus {
  /** The answer is whole. */
  record Answered(Answer answer) implements JobStatus {}

  /**
   * The run goes on.
   *
   * @param id by which its answer can be collected
   * @param run null until a backend has started it
   * @param activity what Perplexity is doing, in a few words
   * @param notes what the user should hear before the answer, such as that the run is not saved
   */
  record Running(String id, @Nullable Run run, String activity, List<String> notes)
      implements JobStatus {}
}
