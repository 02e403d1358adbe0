package lib.desktop;

import java.util.List;
import lib.core.Choice;
import lib.core.Question;
import org.jspecify.annotations.Nullable;

/** How one of the two apps is worked. A flow lasts for one {@link Visit}. */
interface Flow {
  /**
   * Sends the question once and waits for the whole answer.
   *
   * @param earlier the run that it follows up, whose thread must be the one on screen
   */
  Copied ask(Question question, Ticket ticket, @Nullable Ticket earlier);

  Copied collect(Ticket ticket);

  List<Choice> models();

  /** Presses the stop button of this visit's run; false if there is none to press. */
  boolean cancel();
}
