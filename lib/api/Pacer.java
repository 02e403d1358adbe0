package lib.api;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.PriorityQueue;
import java.util.Queue;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.core.Ticker;

/**
 * Keeps the requests of many callers within the account's rate, which it finds by itself.
 *
 * <p>Nothing is held back until Perplexity answers 429. The requests that it took in the second
 * before that are the rate. Everyone waits as long as it asks, and then goes on, evenly spaced at a
 * little under that rate. After a while the rate rises until the next 429, since another program
 * may have been using a part of it.
 */
final class Pacer {
  private static final double SECOND = 1e9;

  /** Leaves room for requests that take different times to arrive. */
  private static final double SHARE_OF_LIMIT = 0.95;

  /** A second, and the same room. */
  private static final long WINDOW_NANOS = 1_100_000_000;

  /** A 429 costs everyone about a second, so a higher rate is tried only this often. */
  private static final double STEADY_SECONDS = 20;

  private static final double SECONDS_TO_DOUBLE = 5;

  /** One call's place in the queue, which it keeps when it has to be sent again. */
  static final class QueuePlace implements Comparable<QueuePlace> {
    private final long rank;
    private long sentAt;

    private QueuePlace(long rank) {
      this.rank = rank;
    }

    @Override
    public int compareTo(QueuePlace other) {
      return Long.compare(rank, other.rank);
    }
  }

  private final Ticker ticker;
  private final double ceiling;
  private final Queue<QueuePlace> waiting = new PriorityQueue<>();

  /** The latest requests, oldest first, without those that were refused. */
  private final Deque<QueuePlace> taken = new ArrayDeque<>();

  private long places;
  private double limit = Double.POSITIVE_INFINITY;
  private long limitFoundAt;
  private long nextTurn;
  private long lastAccepted;

  /** With zero requests a second, only Perplexity sets a limit. */
  Pacer(Ticker ticker, double requestsPerSecond) {
    this.ticker = ticker;
    ceiling = requestsPerSecond > 0 ? requestsPerSecond : Double.POSITIVE_INFINITY;
    nextTurn = ticker.nanos();
    limitFoundAt = nextTurn;
    lastAccepted = nextTurn;
  }

  /** A place at the end of the queue or, for an urgent call, at its head. */
  synchronized QueuePlace join(boolean urgent) {
    places++;
    return new QueuePlace(urgent ? -places : places);
  }

  /** Returns when the call may be sent. */
  void awaitTurn(QueuePlace place, StopSignal stop) {
    try (var _ = stop.onRequest(this::wakeAll)) {
      synchronized (this) {
        waiting.add(place);
      }
      for (long wait = takeTurn(place, stop); wait > 0; wait = takeTurn(place, stop)) {
        ticker.pause(Duration.ofNanos(wait), stop);
      }
    } finally {
      synchronized (this) {
        waiting.remove(place);
        notifyAll();
      }
    }
  }

  /** The call leaves now, which is later than its turn by the time that connecting took. */
  synchronized void sending(QueuePlace place) {
    taken.remove(place);
    place.sentAt = ticker.nanos();
    taken.add(place);
    // A refusal can take some seconds to be read, and then still needs the second before it.
    while (place.sentAt - taken.getFirst().sentAt > 5 * WINDOW_NANOS) {
      taken.removeFirst();
    }
  }

  synchronized void accepted() {
    lastAccepted = ticker.nanos();
  }

  /** How long it has been since Perplexity accepted any call. */
  synchronized Duration sinceAccepted() {
    return Duration.ofNanos(ticker.nanos() - lastAccepted);
  }

  /** The call was one too many. Each further refusal from the same burst sharpens the estimate. */
  synchronized void overLimit(QueuePlace place) {
    taken.remove(place);
    double got =
        (double) taken.stream().filter(other -> place.sentAt - other.sentAt < WINDOW_NANOS).count();
    long now = ticker.nanos();
    // The window is longer than a second, so a few more than the limit do not show a higher one.
    double most = got > limit * 1.15 ? Math.floor(presumedLimit(now)) : limit;
    limit = Math.max(1, Math.min(got, most));
    limitFoundAt = now;
  }

  /** No call gets its turn before the wait is over. */
  synchronized void holdAll(Duration wait) {
    long resume = ticker.nanos() + wait.toNanos();
    nextTurn = resume - nextTurn > 0 ? resume : nextTurn;
  }

  /**
   * Waits to be first in the queue, and returns the nanoseconds until the turn, or 0 on taking it.
   */
  private synchronized long takeTurn(QueuePlace place, StopSignal stop) {
    try {
      while (!place.equals(waiting.peek())) {
        stop.check();
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.interrupted();
    }
    long now = ticker.nanos();
    if (nextTurn - now > 0) {
      return nextTurn - now;
    }
    double rate = Math.min(ceiling, SHARE_OF_LIMIT * presumedLimit(now));
    long interval = (long) Math.min(SECOND / rate, 1e15);
    // A thread that woke a little late does not delay all those behind it.
    boolean late = rate < ceiling && now - nextTurn < Math.min(interval, 20_000_000);
    nextTurn = (late ? nextTurn : now) + interval;
    return 0;
  }

  private double presumedLimit(long now) {
    double rising = Math.max(0, (now - limitFoundAt) / SECOND - STEADY_SECONDS);
    return limit * Math.pow(2, rising / SECONDS_TO_DOUBLE);
  }

  private synchronized void wakeAll() {
    notifyAll();
  }
}
