package lib.mac;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import lib.core.Deadline;
import lib.core.Ticker;
import lib.host.Threads;
import org.jspecify.annotations.Nullable;

/** One of macOS's pasteboards: a list of items, each of which has its data in several flavours. */
public final class Pasteboard {
  public static final String CLIPBOARD = "com.apple.pasteboard.clipboard";
  private static final String TEXT = "public.utf8-plain-text";

  /** The flavours with which password managers mark an item. */
  private static final Set<String> CONCEALED =
      Set.of("org.nspasteboard.ConcealedType", "com.agilebits.onepassword");

  /** In real time, whatever the host's clock says, since it is a wait for another thread. */
  private static final Duration READ_LIMIT = Duration.ofSeconds(3);

  private static final int CHANGED = 0x1;
  private static final int SYSTEM_TRANSLATED = 0x100;
  private static final int DUPLICATE_FLAVOUR = -25134;

  private final Frameworks frameworks;
  private final ApplicationServices services;
  private final NativeRefs refs;
  private final Pointer board;
  private boolean sawPassword;

  private Pasteboard(Frameworks frameworks, NativeRefs refs, Pointer board) {
    this.frameworks = frameworks;
    this.services = frameworks.services;
    this.refs = refs;
    this.board = board;
  }

  /** Usable until {@code refs} closes. Empty where this process may not have a pasteboard. */
  public static Optional<Pasteboard> open(Frameworks frameworks, NativeRefs refs, String name) {
    if (isStuck(frameworks)) {
      return Optional.empty();
    }
    return Optional.ofNullable(
            refs.copy(out -> frameworks.services.PasteboardCreate(refs.string(name), out)).value())
        .map(board -> new Pasteboard(frameworks, refs, board));
  }

  /** The functions are not thread safe, so nothing is read while an abandoned read goes on. */
  private static boolean isStuck(Frameworks frameworks) {
    Future<?> read = frameworks.lastPasteboardRead;
    return read != null && !read.isDone();
  }

  /** Whether anyone has replaced the content since it was last read, written or asked about. */
  boolean changed() {
    return (services.PasteboardSynchronize(board) & CHANGED) != 0;
  }

  /** Whether the last read met an item that a password manager has marked. */
  boolean sawPassword() {
    return sawPassword;
  }

  /** The first plain text; empty if there is none. */
  String text() {
    return read(TEXT::equals).orElse(List.of()).stream()
        .flatMap(item -> item.values().stream())
        .findFirst()
        .map(bytes -> new String(bytes, UTF_8))
        .orElse("");
  }

  /**
   * Each item's wanted flavours, in order. A flavour that its owner refuses is left out, and so is
   * every flavour of a password. Empty if the content cannot be listed, or an owner is too slow.
   */
  public Optional<List<Map<String, byte[]>>> read(Predicate<String> wanted) {
    if (isStuck(frameworks)) {
      return Optional.empty();
    }
    sawPassword = false;
    services.PasteboardSynchronize(board);
    long[] count = new long[1];
    if (services.PasteboardGetItemCount(board, count) != 0) {
      return Optional.empty();
    }
    Deadline limit = Ticker.SYSTEM.in(READ_LIMIT);
    List<Map<String, byte[]>> items = new ArrayList<>();
    for (long index = 1; index <= count[0]; index++) {
      PointerByReference id = new PointerByReference();
      if (services.PasteboardGetItemIdentifier(board, index, id) != 0) {
        return Optional.empty();
      }
      Future<Map<String, byte[]>> data = fetch(id.getValue(), flavours(id.getValue(), wanted));
      frameworks.lastPasteboardRead = data;
      if (!Threads.endsWithin(data, limit.left())) {
        return Optional.empty();
      }
      items.add(Threads.await(data));
    }
    return Optional.of(items);
  }

  private List<String> flavours(@Nullable Pointer item, Predicate<String> wanted) {
    Pointer types = refs.copy(out -> services.PasteboardCopyItemFlavors(board, item, out)).value();
    List<String> names = refs.items(types).stream().map(refs::text).toList();
    if (!Collections.disjoint(names, CONCEALED)) {
      sawPassword = true;
      return List.of();
    }
    // The system makes its translations again by itself, but the text may be one of them.
    return names.stream()
        .filter(name -> wanted.test(name) && (name.equals(TEXT) || !isTranslation(item, name)))
        .toList();
  }

  private boolean isTranslation(@Nullable Pointer item, String flavour) {
    int[] flags = new int[1];
    services.PasteboardGetItemFlavorFlags(board, item, refs.string(flavour), flags);
    return (flags[0] & SYSTEM_TRANSLATED) != 0;
  }

  /**
   * The app that owns an item may produce its data only when asked, and the call has no time limit.
   * So it runs on another thread, with references of its own that stay valid if it is left behind.
   */
  private Future<Map<String, byte[]>> fetch(@Nullable Pointer item, List<String> flavours) {
    NativeRefs own = new NativeRefs(frameworks);
    own.own(frameworks.core.CFRetain(board));
    return Threads.start(() -> {
      try (own) {
        Map<String, byte[]> found = new LinkedHashMap<>();
        for (String name : flavours) {
          Pointer type = own.string(name);
          Pointer data =
              own.copy(out -> services.PasteboardCopyItemFlavorData(board, item, type, out))
                  .value();
          if (data != null) {
            found.put(name, own.bytes(data));
          }
        }
        return found;
      }
    });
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
}
