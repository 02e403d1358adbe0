package lib.agent;

import lib.core.Deadline;
import lib.core.StopSignal;

/** What one command prints, and the limits on its length and its time. */
final class Output {
  /** Unwinds a command that has reached a limit. What it printed so far is kept. */
  static final class Full extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Full(String note) {
      super(note, null, false, false);
    }
  }

  private final StringBuilder text = new StringBuilder();
  private final int maxChars;
  private final Deadline deadline;
  private final StopSignal stop;
  private int lines;

  Output(int maxChars, Deadline deadline, StopSignal stop) {
    this.maxChars = maxChars;
    this.deadline = deadline;
    this.stop = stop;
  }

  void line(String line) {
    if (text.length() + line.length() >= maxChars) {
      // Half a line helps only where no whole one would ever fit.
      if (line.length() >= maxChars / 2) {
        int end = Math.max(0, maxChars - text.length() - 1);
        end -= end > 0 && Character.isHighSurrogate(line.charAt(end - 1)) ? 1 : 0;
        text.append(line, 0, end).append('\n');
      }
      throw new Full("[cut after " + lines + " lines: narrow the command, or use tail -n +N]");
    }
    text.append(line).append('\n');
    lines++;
  }

  /** For every loop whose length a command or a folder decides. */
  void checkTime() {
    stop.check();
    if (deadline.passed()) {
      throw new Full("[stopped at the time limit, so this is incomplete: narrow the command]");
    }
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
