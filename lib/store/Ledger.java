package lib.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import lib.core.Failure;
import lib.core.Money;
import lib.host.Disk;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/**
 * What was spent, as one append-only file a day. A request's first line reserves an estimate and a
 * later one settles it, so a process that dies in between leaves the estimate counted.
 */
public final class Ledger {
  private static final String ENDING = ".jsonl";

  /** A day's total. {@code estimatedUsd} is the part that Perplexity has not confirmed. */
  public record Day(String date, int requests, double usd, double estimatedUsd) {}

  private record Entry(long micros, boolean settled) {}

  /** A day's file as far as it has been read, so that a busy server reads each line once. */
  private static final class Tally {
    final Path file;
    final Map<String, Entry> entries = new HashMap<>();
    long offset;
    long micros;

    Tally(Path file) {
      this.file = file;
    }

    Tally catchUp() throws IOException {
      if (!file.toFile().exists()) {
        return this;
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
      return this;
    }

    private void count(Json line) {
      Double usd = line.get("usd").decimalOrNull();
      if (usd != null) {
        Entry entry = new Entry(micros(usd), line.get("settled").isTrue());
        Entry before = entries.put(line.get("charge").text(), entry);
        micros += entry.micros() - (before == null ? 0 : before.micros());
      }
    }
  }

  private final Path folder;
  private @Nullable Tally today;

  public Ledger(Path home) {
    folder = home.resolve("spend");
  }

  /** Books an estimate and returns the charge's name. Refuses one that does not fit the budget. */
  public String reserve(double usd, @Nullable Double budget) {
    String date = today();
    String charge = date + "/" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    try {
      if (budget == null) {
        append(charge, usd, false);
      } else {
        FolderLock.hold(
            folder,
            () -> {
              long spent = spentOn(date);
              if (spent + micros(usd) > micros(budget)) {
                throw Failure.setup(
                    "This request (about "
                        + Money.format(usd)
                        + ") does not fit the daily-budget of "
                        + Money.format(budget)
                        + "; "
                        + Money.format(spent / 1e6)
                        + " is spent or reserved today.",
                    "Wait until tomorrow, or raise it: pplx config set daily-budget USD");
              }
              append(charge, usd, false);
            });
      }
      return charge;
    } catch (IOException e) {
      throw Stored.unwritable(file(date), e);
    }
  }

  /** Reads the day's charges ahead of the first reservation, which also reports any trouble. */
  public void warmUp() {
    Thread.ofVirtual().start(new FutureTask<>(() -> spentOn(today())));
  }

  /** Replaces the estimate with the cost. Zero means that the request never ran. */
  public void settle(String charge, double usd) {
    try {
      append(charge, usd, true);
    } catch (IOException e) {
      throw Stored.unwritable(folder, e);
    }
  }

  /** The latest day first. */
  public List<Day> days() {
    List<Day> days = new ArrayList<>();
    for (File file : Stored.list(folder, ENDING)) {
      try {
        Tally tally = new Tally(file.toPath()).catchUp();
        List<Entry> paid =
            tally.entries.values().stream().filter(entry -> entry.micros() > 0).toList();
        long estimated =
            paid.stream().filter(entry -> !entry.settled()).mapToLong(Entry::micros).sum();
        days.add(
            new Day(
                file.getName().replace(ENDING, ""),
                paid.size(),
                tally.micros / 1e6,
                estimated / 1e6));
      } catch (IOException e) {
        throw Failure.setup(
            "Cannot read " + file + ": " + Disk.reason(e) + ".",
            "Check its owner and permissions.");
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

  private synchronized long spentOn(String date) throws IOException {
    Path file = file(date);
    if (today == null || !today.file.equals(file) || file.toFile().length() < today.offset) {
      today = new Tally(file);
    }
    return today.catchUp().micros;
  }

  private void append(String charge, double usd, boolean settled) throws IOException {
    String date = charge.substring(0, Math.max(0, charge.indexOf('/')));
    if (!Runs.isId(date)) {
      throw new IOException("the run names no day");
    }
    String line =
        Json.write(
            Json.object("format", Stored.FORMAT, "charge", charge, "usd", usd, "settled", settled));
    Disk.makeFolder(folder);
    try (OutputStream out = new FileOutputStream(file(date).toFile(), true)) {
      // One write, so that writers never interleave; the first newline seals off a torn line.
      out.write(("\n" + line + "\n").getBytes(UTF_8));
    }
  }

  private Path file(String date) {
    return folder.resolve(date + ENDING);
  }

  private static long micros(double usd) {
    return Math.round(usd * 1e6);
  }
}
