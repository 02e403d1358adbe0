package lib.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import lib.core.Failure;
import lib.core.Price;
import lib.host.Disk;
import lib.host.Json;
import lib.host.Threads;
import org.jspecify.annotations.Nullable;

/**
 * What was spent, as one append-only file a day. A request's first line reserves an estimate and a
 * later one settles it, so a process that dies in between leaves the estimate counted.
 */
public final class Ledger {
  private static final String ENDING = ".jsonl";

  /** After this long nobody waits for a cost, since another process may have taken over the pid. */
  private static final Duration LONGEST_AWAITED = Duration.ofMinutes(30);

  /** A day's total. {@code estimatedUsd} is the part that Perplexity has not confirmed. */
  public record Day(String date, int requests, double usd, double estimatedUsd) {}

  /** A day's file as far as it has been read, so that a busy server reads each line once. */
  private static final class DayFile {
    final Path file;
    final Charges charges = new Charges();
    long offset;

    DayFile(Path file) {
      this.file = file;
    }

    Charges catchUp() throws IOException {
      if (!file.toFile().exists()) {
        return charges;
      }
      try (InputStream in = new FileInputStream(file.toFile())) {
        in.skipNBytes(offset);
        byte[] bytes = in.readAllBytes();
        int start = 0;
        for (int end = 0; end < bytes.length; end++) {
          if (bytes[end] == '\n') {
            if (end > start) {
              count(Json.parseOrAbsent(Arrays.copyOfRange(bytes, start, end)));
            }
            start = end + 1;
          }
        }
        offset += start;
      }
      return charges;
    }

    private void count(Json line) {
      String charge = line.get("charge").text();
      Double usd = line.get("usd").decimalOrNull();
      if (usd == null) {
        charges.abandon(charge);
      } else if (line.get("settled").isTrue()) {
        charges.settle(charge, usd);
      } else {
        long pid = line.get("pid").number(0);
        long since = line.get("at").number(0);
        charges.reserve(
            charge, line.get("kind").text(), usd, pid == 0 ? null : () -> isAwaited(pid, since));
      }
    }
  }

  private final Path folder;
  private @Nullable DayFile today;

  public Ledger(Path home) {
    folder = home.resolve("spend");
  }

  /**
   * Books an estimate and returns the charge's name. Refuses one that does not fit the budget.
   *
   * @return empty if that cannot be told until a request in flight has ended
   */
  public Optional<String> reserve(Price price, @Nullable Double budget) {
    String date = today();
    String charge = date + "/" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    Json.Fields line =
        Json.with("usd", price.usd()).with("settled", false).with("kind", price.kind());
    try {
      if (budget == null) {
        append(charge, line);
        return Optional.of(charge);
      }
      return FolderLock.hold(
          folder,
          () -> {
            if (!admit(date, price, budget, line)) {
              return Optional.empty();
            }
            append(charge, line);
            return Optional.of(charge);
          });
    } catch (IOException e) {
      throw Stored.unwritable(file(date), e);
    }
  }

  /** Says whether the request may go now, and adds to its line what others need to wait for it. */
  private synchronized boolean admit(String date, Price price, double budget, Json.Fields line)
      throws IOException {
    Charges charges = chargesOn(date);
    if (!charges.isPredictable(price)) {
      line.with("usd", charges.estimateUsd(price))
          .with("pid", ProcessHandle.current().pid())
          .with("at", System.currentTimeMillis());
    }
    return charges.admits(
        price,
        budget,
        "the daily-budget",
        "Wait until tomorrow, or raise it: pplx config set daily-budget USD");
  }

  private static boolean isAwaited(long pid, long since) {
    return System.currentTimeMillis() - since < LONGEST_AWAITED.toMillis()
        && ProcessHandle.of(pid).isPresent();
  }

  /** Reads the day's charges ahead of the first reservation, which also reports any trouble. */
  public void warmUp() {
    var _ = Threads.start(() -> chargesOn(today()));
  }

  /**
   * Replaces the estimate with the cost. Zero means that the request never ran, and null that
   * nobody waits for its cost any more, which leaves the estimate standing.
   */
  public void settle(String charge, @Nullable Double usd) {
    try {
      append(charge, Json.with("usd", usd).with("settled", usd != null));
    } catch (IOException e) {
      throw Stored.unwritable(folder, e);
    }
  }

  /** The latest day first. */
  public List<Day> days() {
    List<Day> days = new ArrayList<>();
    for (File file : Stored.list(folder, ENDING)) {
      try {
        days.add(new DayFile(file.toPath()).catchUp().total(file.getName().replace(ENDING, "")));
      } catch (IOException e) {
        throw Failure.setup(
                "Cannot read " + file + ": " + Disk.reason(e) + ".",
                "Check its owner and permissions.")
            .causedBy(e);
      }
    }
    days.sort(Comparator.comparing(Day::date).reversed());
    return days;
  }

  /**
   * The local date. Asks the old TimeZone class, which loads in half the time of java.time's rules.
   */
  public static String today() {
    long now = System.currentTimeMillis();
    return LocalDate.ofEpochDay(
            Math.floorDiv(now + java.util.TimeZone.getDefault().getOffset(now), 86_400_000))
        .toString();
  }

  private synchronized Charges chargesOn(String date) throws IOException {
    Path file = file(date);
    if (today == null || !today.file.equals(file) || file.toFile().length() < today.offset) {
      today = new DayFile(file);
    }
    return today.catchUp();
  }

  private void append(String charge, Map<String, Object> facts) throws IOException {
    String date = charge.substring(0, Math.max(0, charge.indexOf('/')));
    if (!Runs.isId(date)) {
      throw new IOException("the run names no day");
    }
    Map<String, Object> line = Json.with("format", Stored.FORMAT).with("charge", charge);
    line.putAll(facts);
    Disk.makeFolder(folder);
    try (OutputStream out = new FileOutputStream(file(date).toFile(), true)) {
      // One write, so that writers never interleave; the first newline seals off a torn line.
      out.write(("\n" + Json.write(line) + "\n").getBytes(UTF_8));
    }
  }

  private Path file(String date) {
    return folder.resolve(date + ENDING);
  }
}
