package lib.mcp;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps a long-lived server's memory flat. The serial collector starts fastest, but it grows the
 * heap to a quarter of the machine's memory before it looks at what a burst of calls left behind.
 */
final class HeapTrimmer {
  private static final long SLACK_BYTES = 24 << 20;
  private static final AtomicLong CEILING = new AtomicLong(SLACK_BYTES);

  private HeapTrimmer() {}

  /** Collects once the heap has clearly outgrown what was alive the last time. */
  static void trim() {
    long ceiling = CEILING.get();
    if (used() > ceiling && CEILING.compareAndSet(ceiling, Long.MAX_VALUE)) {
      System.gc();
      CEILING.set(used() * 3 / 2 + SLACK_BYTES);
    }
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
