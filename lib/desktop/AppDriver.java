package lib.desktop;

import java.util.List;
import lib.core.Choice;
import lib.core.Question;
import org.jspecify.annotations.Nullable;

/** Operates one of the two apps. A driver lasts for one {@link AppSession}. */
interface AppDriver {
  /**
   * Sends the question once and waits for the whole answer.
   *
   * @param earlier the run that it follows up, whose thread must be the one on screen
   */
  ClipboardAnswer ask(
      Question question, RunFingerprint fingerprint, @Nullable RunFingerprint earlier);

  ClipboardAnswer collect(RunFingerprint fingerprint);

  List<Choice> models();

  /** Presses the stop button of this session's run; false if there is none to press. */
  boolean cancel();
}
