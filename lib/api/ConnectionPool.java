package lib.api;

import java.io.IOException;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Future;
import lib.core.Deadline;
import lib.core.StopSignal;
import lib.core.Ticker;
import lib.host.Threads;
import org.jspecify.annotations.Nullable;

/**
 * The process's idle connections to the API. A kept one saves two of a request's three round trips.
 *
 * <p>A request that is written to a connection that has died gets no reply, and nothing then shows
 * whether it arrived, so it cannot be sent again. The rules here make that rare.
 */
final class ConnectionPool {
  private static final Duration LONGEST_IDLE = Duration.ofMinutes(1);

  /** Servers give a connection much less time for its first request than for the next. */
  private static final Duration LONGEST_UNUSED = Duration.ofSeconds(10);

  /** How long before the server's own limit we stop using a connection. */
  private static final Duration MARGIN = Duration.ofSeconds(1);

  private static final Duration LONGEST_WAIT_FOR_WARM_UP = Duration.ofSeconds(1);
  private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(5);
  private static final Map<String, ConnectionPool> BY_NETWORK = new ConcurrentHashMap<>();

  private static final class Idle {
    final Connection connection;
    final Deadline expiry;
    final long wallClockExpiry;

    Idle(Connection connection, Ticker ticker, Duration limit) {
      this.connection = connection;
      expiry = ticker.in(limit);
      wallClockExpiry = System.currentTimeMillis() + limit.toMillis();
    }

    /** While a machine sleeps its steady clock stands still, and the wall clock runs ahead. */
    boolean isTrusted() {
      long slept = expiry.left().toMillis() - (wallClockExpiry - System.currentTimeMillis());
      return !expiry.passed() && slept < MARGIN.toMillis();
    }
  }

  private final Network network;
  private final Deque<Idle> idle = new ConcurrentLinkedDeque<>();
  private volatile @Nullable Future<?> warmingUp;
  private boolean sweeping;

  private ConnectionPool(Network network) {
    this.network = network;
  }

  static ConnectionPool of(Network network) {
    return BY_NETWORK.computeIfAbsent(network.identity(), _ -> new ConnectionPool(network));
  }

  /** The most recently used connection that is still good, or else a new one. */
  Connection take(Duration timeout, StopSignal stop) throws IOException {
    Future<?> underWay = warmingUp;
    if (underWay != null && !underWay.isDone()) {
      var _ = Threads.call(stop, () -> Threads.endsWithin(underWay, LONGEST_WAIT_FOR_WARM_UP));
    }
    for (Idle kept = idle.pollFirst(); kept != null; kept = idle.pollFirst()) {
      if (kept.isTrusted() && kept.connection.isReady()) {
        return kept.connection;
      }
      kept.connection.close();
    }
    return network.connect(timeout, stop);
  }

  /** Keeps a connection whose reply has been read, for less than the server said that it would. */
  void keep(Connection connection, Ticker ticker, @Nullable Duration serversLimit) {
    Duration limit = serversLimit == null ? LONGEST_IDLE : serversLimit.minus(MARGIN);
    add(new Idle(connection, ticker, limit.compareTo(LONGEST_IDLE) < 0 ? limit : LONGEST_IDLE));
  }

  /**
   * Connects in the background, unless a connection is at hand. A failure is left to the request.
   */
  synchronized void warmUp(Ticker ticker) {
    Future<?> underWay = warmingUp;
    if ((underWay == null || underWay.isDone()) && idle.stream().noneMatch(Idle::isTrusted)) {
      warmingUp =
          Threads.start(() -> {
            network.preload();
            add(
                new Idle(
                    network.connect(LONGEST_UNUSED, new StopSignal()), ticker, LONGEST_UNUSED));
            return true;
          });
    }
  }

  private synchronized void add(Idle kept) {
    idle.addFirst(kept);
    if (!sweeping) {
      sweeping = true;
      Threads.inBackground(() -> {
        do {
          new StopSignal().pause(SWEEP_INTERVAL);
        } while (sweep());
      });
    }
  }

  /** Closes the connections that will not be used again, and says whether any others remain. */
  private synchronized boolean sweep() {
    for (Idle kept : List.copyOf(idle)) {
      if (!kept.isTrusted() && idle.remove(kept)) {
        kept.connection.close();
      }
    }
    sweeping = !idle.isEmpty();
    return sweeping;
  }
}
