package lib.core;

import java.util.List;

/**
 * The thread that a follow-up belongs to.
 *
 * @param last the run being followed up
 * @param turns the thread so far, oldest first; empty when history does not hold all of it
 */
public record Conversation(Handle last, List<Message> turns) {
  public Conversation {
    turns = List.copyOf(turns);
  }
}
