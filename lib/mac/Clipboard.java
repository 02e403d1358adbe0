package lib.mac;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import lib.core.StopSignal;
import lib.host.Shutdown;
import org.jspecify.annotations.Nullable;

/** Borrows the clipboard to read what an app's Copy button writes, and leaves it as it was. */
public final class Clipboard {
  private static final String SYSTEM = "com.apple.pasteboard.clipboard";
  private static final String TEXT = "public.utf8-plain-text";
  private static final int CHANGED = 0x1;
  private static final int SYSTEM_TRANSLATED = 0x100;
  private static final int DUPLICATE_FLAVOUR = -25134;
  private static final int PRESSES = 3;

  /** The Pasteboard functions are not thread safe. */
  private static final Object IN_USE = new Object();

  /**
   * What a loan gave.
   *
   * @param text empty when nothing was copied
   * @param restored false if what the user had on the clipboard could not be put back
   */
  public record Loan(String text, boolean restored) {}

  private final ApplicationServices services;
  private final Refs refs;
  private final Pointer board;

  private Clipboard(Frameworks frameworks, Refs refs, Pointer board) {
    this.services = frameworks.services;
    this.refs = refs;
    this.board = board;
  }

  /**
   * Saves every flavour, runs {@code copy} until the clipboard changes (three times at most, {@code
   * wait} apart), reads the text and restores. If the clipboard cannot be saved, nothing is copied.
   * Neither a stop nor the end of the process cuts it short, as the app's write would land anyway.
   */
  public static Loan borrow(Frameworks frameworks, Duration wait, Runnable copy) {
    synchronized (IN_USE) {
      try (StopSignal.Registration _ = Shutdown.onExit(Clipboard::awaitReturn);
          Refs refs = new Refs(frameworks)) {
        return open(frameworks, refs)
            .filter(_ -> !Shutdown.hasBegun())
            .map(clipboard -> clipboard.lend(wait, copy))
            .orElse(new Loan("", true));
      }
    }
  }

  /** The clipboard, usable until {@code refs} closes; empty where this process may not have one. */
  public static Optional<Clipboard> open(Frameworks frameworks, Refs refs) {
    return Optional.ofNullable(
            refs.copy(out -> frameworks.services.PasteboardCreate(refs.string(SYSTEM), out))
                .value())
        .map(board -> new Clipboard(frameworks, refs, board));
  }

  private static void awaitReturn() {
    synchronized (IN_USE) {
      // Having got in means that no loan is open, and none begins once the exit has.
    }
  }

  private Loan lend(Duration wait, Runnable copy) {
    List<Map<String, byte[]>> saved = read(_ -> true).orElse(null);
    if (saved == null || saved.stream().anyMatch(Map::isEmpty) || changed()) {
      return new Loan("", true);
    }
    String text = "";
    boolean taken = false;
    boolean restored = true;
    try {
      int presses = 0;
      while (!taken && presses++ < PRESSES) {
        copy.run();
        taken = within(wait, this::changed);
      }
      if (taken) {
        // The app clears first and writes after.
        within(wait, () -> !text().isEmpty());
        text = text();
        // If the first press was only slow, the writes of the others are still to come.
        for (int more = presses - 1;
            more > 0 && within(wait.multipliedBy(2), this::changed);
            more--) {
          within(wait, () -> !text().isEmpty());
        }
      }
    } finally {
      if (taken ? isStillOurs(text) : changed()) {
        restored = write(saved);
      }
    }
    return new Loan(text, restored);
  }

  /** What the user copied since is newer than what was saved, and stays. */
  private boolean isStillOurs(String copied) {
    return copied.isEmpty() || text().equals(copied);
  }

  private boolean changed() {
    return (services.PasteboardSynchronize(board) & CHANGED) != 0;
  }

  private String text() {
    return read(TEXT::equals).orElse(List.of()).stream()
        .flatMap(item -> item.values().stream())
        .findFirst()
        .map(bytes -> new String(bytes, UTF_8))
        .orElse("");
  }

  /** Each item's wanted flavours, in order. One that its owner will not supply is left out. */
  public Optional<List<Map<String, byte[]>>> read(Predicate<String> wanted) {
    services.PasteboardSynchronize(board);
    long[] count = new long[1];
    if (services.PasteboardGetItemCount(board, count) != 0) {
      return Optional.empty();
    }
    List<Map<String, byte[]>> items = new ArrayList<>();
    for (long index = 1; index <= count[0]; index++) {
      PointerByReference id = new PointerByReference();
      if (services.PasteboardGetItemIdentifier(board, index, id) != 0) {
        return Optional.empty();
      }
      items.add(flavours(id.getValue(), wanted));
    }
    return Optional.of(items);
  }

  private Map<String, byte[]> flavours(@Nullable Pointer item, Predicate<String> wanted) {
    Map<String, byte[]> flavours = new LinkedHashMap<>();
    Pointer types = refs.copy(out -> services.PasteboardCopyItemFlavors(board, item, out)).value();
    for (Pointer type : refs.items(types)) {
      String name = refs.text(type);
      int[] flags = new int[1];
      services.PasteboardGetItemFlavorFlags(board, item, type, flags);
      // The system makes its translations again by itself, but the text may be one of them.
      if (wanted.test(name) && ((flags[0] & SYSTEM_TRANSLATED) == 0 || name.equals(TEXT))) {
        Pointer data =
            refs.copy(out -> services.PasteboardCopyItemFlavorData(board, item, type, out)).value();
        if (data != null) {
          flavours.put(name, refs.bytes(data));
        }
      }
    }
    return flavours;
  }

  /** Replaces the content. False if any of it was refused. */
  public boolean write(List<Map<String, byte[]>> items) {
    boolean whole = services.PasteboardClear(board) == 0;
    services.PasteboardSynchronize(board);
    long id = 0;
    for (Map<String, byte[]> item : items) {
      Pointer itemId = new Pointer(++id);
      for (Map.Entry<String, byte[]> flavour : item.entrySet()) {
        int error =
            services.PasteboardPutItemFlavor(
                board, itemId, refs.string(flavour.getKey()), refs.data(flavour.getValue()), 0);
        whole &= error == 0 || error == DUPLICATE_FLAVOUR;
      }
    }
    return whole;
  }

  private static boolean within(Duration limit, BooleanSupplier done) {
    long end = System.nanoTime() + limit.toNanos();
    while (!done.getAsBoolean()) {
      if (System.nanoTime() > end) {
        return false;
      }
      LockSupport.parkNanos(3_000_000);
    }
    return true;
  }
}
