package lib.chat;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import lib.core.Choice;
import lib.core.StopSignal;
import lib.host.Host;
import org.jspecify.annotations.Nullable;

/** Where the chat gets what the user types. */
interface Console extends AutoCloseable {
  /** The next message, which may have several lines; null when the user leaves. */
  @Nullable String read(String prompt);

  /** Lets the user choose, starting at the choice with the id {@code current}. */
  Optional<Choice> pick(String title, List<Choice> choices, String current);

  /**
   * Runs slow work, and cancels its stop if the user interrupts. The work may ask the user
   * something only through the host that it is given.
   */
  <T> T interruptibly(BiFunction<Host, StopSignal, T> work);

  /** Runs something that expects the terminal as a shell leaves it. */
  void lend(Runnable other);

  /** Whether Ctrl+C came during slow work. */
  boolean isLeaving();

  /** The keys and what they do, for the help. */
  List<List<String>> keys();

  @Override
  void close();
}
