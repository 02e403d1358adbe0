package lib.mac;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import lib.core.Deadline;
import lib.core.StopSignal;
import lib.core.Ticker;
import lib.host.Shutdown;

/**
 * Borrows the clipboard to read what an app's Copy button writes, and leaves it as it was.
 *
 * <p>During a loan the user's content is also kept on a pasteboard of our own. That one lives in
 * the system's pasteboard server, so it outlasts a killed process and pplx writes nothing to disk.
 */
public final class Clipboard {
  private static final String BACKUP = "com.pplx.clipboard-backup";

  /** The flavour of the backup's last item, which holds the text that was about to be copied. */
  private static final String EXPECTED = "com.pplx.expected-copy";

  private static final int PRESSES = 3;

  /** The Pasteboard functions are not thread safe. */
  private static final Object IN_USE = new Object();

  /** What became of the user's content. */
  public enum ContentFate {
    /** It is on the clipboard, unless the user has copied something newer. */
    KEPT,
    /** It could not be put back. */
    LOST,
    /** It is a password, so nothing was copied. */
    PASSWORD,
    /** It could not be saved, so nothing was copied. */
    UNREADABLE
  }

  /** What a loan gave. The text is empty when nothing was copied. */
  public record Loan(String text, ContentFate outcome) {}

  private Clipboard() {}

  /**
   * Saves every flavour, runs {@code copy} until the clipboard changes (three times at most, {@code
   * wait} apart), reads the text and restores. Neither a stop nor the end of the process cuts it
   * short, as the app's write would land anyway.
   *
   * @param expected roughly what will be copied, by which {@link #recover} recognises it
   */
  public static Loan borrow(Frameworks frameworks, Duration wait, String expected, Runnable copy) {
    synchronized (IN_USE) {
      try (StopSignal.Registration _ = Shutdown.onExit(Clipboard::awaitReturn);
          NativeRefs refs = new NativeRefs(frameworks)) {
        Pasteboard board = Pasteboard.open(frameworks, refs, Pasteboard.CLIPBOARD).orElse(null);
        if (board == null || Shutdown.hasBegun()) {
          return new Loan("", ContentFate.UNREADABLE);
        }
        List<Map<String, byte[]>> saved = board.read(_ -> true).orElse(null);
        if (saved == null || saved.stream().anyMatch(Map::isEmpty)) {
          return new Loan("", board.sawPassword() ? ContentFate.PASSWORD : ContentFate.UNREADABLE);
        }
        List<Map<String, byte[]>> kept = new ArrayList<>(saved);
        kept.add(Map.of(EXPECTED, expected.getBytes(UTF_8)));
        Optional<Pasteboard> backup = Pasteboard.open(frameworks, refs, BACKUP);
        try {
          backup.ifPresent(other -> other.write(kept));
          return board.changed()
              ? new Loan("", ContentFate.UNREADABLE)
              : lend(board, saved, wait, copy);
        } finally {
          backup.ifPresent(other -> other.write(List.of()));
        }
      }
    }
  }

  /**
   * Ends a loan that a killed process left open. The caller makes sure that no live process has
   * one.
   *
   * @param isSame whether the clipboard's text is the expected copy. If not, the user has copied
   *     something since, and it stays.
   */
  public static void recover(Frameworks frameworks, BiPredicate<String, String> isSame) {
    synchronized (IN_USE) {
      try (NativeRefs refs = new NativeRefs(frameworks)) {
        Pasteboard backup = Pasteboard.open(frameworks, refs, BACKUP).orElse(null);
        List<Map<String, byte[]>> kept =
            backup == null ? List.of() : backup.read(_ -> true).orElse(List.of());
        if (backup == null || kept.isEmpty()) {
          return;
        }
        String expected = new String(kept.getLast().getOrDefault(EXPECTED, new byte[0]), UTF_8);
        Pasteboard.open(frameworks, refs, Pasteboard.CLIPBOARD)
            .filter(board -> isSame.test(board.text(), expected))
            .ifPresent(board -> board.write(kept.subList(0, kept.size() - 1)));
        backup.write(List.of());
      }
    }
  }

  private static void awaitReturn() {
    synchronized (IN_USE) {
      // Holding the monitor proves that no loan is open, and none starts once the exit has begun.
    }
  }

  private static Loan lend(
      Pasteboard board, List<Map<String, byte[]>> saved, Duration wait, Runnable copy) {
    String text = "";
    boolean taken = false;
    boolean restored = true;
    try {
      int presses = 0;
      while (!taken && presses++ < PRESSES) {
        copy.run();
        taken = within(wait, board::changed);
      }
      if (taken) {
        // The app clears first and writes after.
        within(wait, () -> !board.text().isEmpty());
        text = board.text();
        // If the first press was only slow, the writes of the others are still to come.
        for (int more = presses - 1;
            more > 0 && within(wait.multipliedBy(2), board::changed);
            more--) {
          within(wait, () -> !board.text().isEmpty());
        }
      }
    } finally {
      if (taken ? isStillOurs(board, text) : board.changed()) {
        restored = board.write(saved);
      }
    }
    return new Loan(text, restored ? ContentFate.KEPT : ContentFate.LOST);
  }

  /** What the user copied since is newer than what was saved, and stays. */
  private static boolean isStillOurs(Pasteboard board, String copied) {
    return (board.text().equals(copied) || copied.isEmpty()) && !board.sawPassword();
  }

  /** Polls in real time and ignores interruptions, since a loan must always be returned. */
  private static boolean within(Duration limit, BooleanSupplier done) {
    Deadline end = Ticker.SYSTEM.in(limit);
    while (!done.getAsBoolean()) {
      if (end.passed()) {
        return false;
      }
      LockSupport.parkNanos(3_000_000);
    }
    return true;
  }
}
