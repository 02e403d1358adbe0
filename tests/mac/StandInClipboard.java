package tests.mac;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import tests.mac.Wire.Reply;

/** One pasteboard, with its rules: synchronise before reading, and clear before writing. */
public final class StandInClipboard {
  public static final String TEXT = "public.utf8-plain-text";

  /** The system offers this beside any text, and nobody may store it. */
  private static final String TRANSLATED = "public.utf16-external-plain-text";

  private final Map<Long, Map<String, byte[]>> items = new LinkedHashMap<>();
  private long changes;

  /** The flavours whose data anyone has asked for. */
  public final Set<String> flavoursRead = ConcurrentHashMap.newKeySet();

  /** A read of this flavour does not return for as long as it is named here. */
  public volatile String unanswered = "";

  /** As when the user has denied access to what other apps copied. */
  public volatile boolean unreadable;

  /** Its changes are counted from just above {@code start}. */
  StandInClipboard(long start) {
    changes = start + 1;
  }

  /** Replaces the content, as another app would. A flavour's bytes are given as Latin-1. */
  public synchronized void set(List<Map<String, String>> content) {
    items.clear();
    changes++;
    for (var item : content) {
      var flavours = new LinkedHashMap<String, byte[]>();
      item.forEach((type, data) ->
          flavours.put(type, data.getBytes(java.nio.charset.StandardCharsets.ISO_8859_1)));
      items.put(789_514L + items.size(), flavours);
    }
  }

  public synchronized void setText(String text) {
    set(List.of());
    fill(text);
  }

  /** The second half of a write, which does not count as another change. */
  public synchronized void fill(String text) {
    items.put(789_514L, new LinkedHashMap<>(Map.of(TEXT, text.getBytes(UTF_8))));
  }

  public synchronized List<Map<String, String>> content() {
    var content = new ArrayList<Map<String, String>>();
    for (var item : items.values()) {
      var flavours = new LinkedHashMap<String, String>();
      item.forEach((type, data) ->
          flavours.put(type, new String(data, java.nio.charset.StandardCharsets.ISO_8859_1)));
      content.add(flavours);
    }
    return content;
  }

  public synchronized long changes() {
    return changes;
  }

  synchronized Reply call(String function, List<?> arguments) {
    switch (function) {
      case "change_count":
        return Reply.ok(changes);
      case "PasteboardClear":
        set(List.of());
        return Reply.ok(changes);
      case "PasteboardPutItemFlavor":
        if (!arguments.getFirst().equals(changes)) {
          return Reply.error(-25135);
        }
        var item = items.computeIfAbsent((Long) arguments.get(1), _ -> new LinkedHashMap<>());
        return Reply.error(
            item.putIfAbsent((String) arguments.get(2), (byte[]) arguments.get(3)) == null
                ? 0
                : -25134);
      default:
        return arguments.getFirst().equals(changes)
            ? read(function, arguments)
            : Reply.error(-25130);
    }
  }

  private Reply read(String function, List<?> arguments) {
    if (function.equals("PasteboardGetItemCount")) {
      return Reply.ok(items.size());
    }
    long which = (Long) arguments.get(1);
    if (function.equals("PasteboardGetItemIdentifier")) {
      return which < 1 || which > items.size()
          ? Reply.error(-25131)
          : Reply.ok(List.copyOf(items.keySet()).get((int) which - 1));
    }
    if (!items.containsKey(which)) {
      return Reply.error(-25132);
    }
    var flavours = new LinkedHashMap<>(items.get(which));
    if (flavours.containsKey(TEXT)) {
      flavours.putIfAbsent(TRANSLATED, new byte[] {-1, -2});
    }
    if (function.equals("PasteboardCopyItemFlavors")) {
      return Reply.ok(List.copyOf(flavours.keySet()));
    }
    var type = (String) arguments.get(2);
    if (!flavours.containsKey(type)) {
      return Reply.error(-25133);
    }
    if (function.equals("PasteboardGetItemFlavorFlags")) {
      return Reply.ok(type.equals(TRANSLATED) ? 0x100 : 0);
    }
    flavoursRead.add(type);
    if (type.equals(unanswered)) {
      return Reply.error(1);
    }
    return unreadable ? Reply.error(-25133) : Reply.ok(flavours.get(type));
  }
}
