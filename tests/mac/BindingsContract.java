package tests.mac;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import lib.core.Failure;
import lib.mac.Clipboard;
import lib.mac.MacOs;
import lib.mac.NativeRefs;
import lib.mac.Pasteboard;
import lib.mac.TreeSnapshot;
import org.junit.jupiter.api.Test;

/** Holds for the real frameworks and for the stand-in alike. It needs no account and no grant. */
abstract class BindingsContract {
  abstract MacOs os();

  /** Has another process put this on the clipboard. */
  abstract void copyElsewhere(String text);

  @Test
  void stringsArraysAndDataSurviveTheRoundTrip() {
    var texts = List.of("", "plain", "naïve 東京 😀", "half \ud83d", "a\0b", "x".repeat(100_000));
    try (var refs = new NativeRefs(os().frameworks())) {
      assertEquals(texts, refs.items(refs.array(texts)).stream().map(refs::text).toList());
      assertEquals("[0, -1, 7]", Arrays.toString(refs.bytes(refs.data(new byte[] {0, -1, 7}))));
      assertEquals(0, refs.bytes(refs.data(new byte[0])).length);
      assertEquals("", refs.text(refs.array(texts)));
      assertEquals(List.of(), refs.items(refs.string("no array")));
    }
  }

  @Test
  void clipboardIsLentAndEveryFlavourComesBack() {
    var frameworks = os().frameworks();
    var items =
        List.of(
            Map.of(
                "public.utf8-plain-text",
                "mine".getBytes(UTF_8),
                "org.example.private",
                new byte[] {0, -1}),
            Map.of("org.example.second", new byte[] {9}));
    try (var refs = new NativeRefs(frameworks)) {
      var board = Pasteboard.open(frameworks, refs, Pasteboard.CLIPBOARD).orElseThrow();
      var developers = board.read(_ -> true).orElseThrow();
      try {
        for (var content : List.of(items, List.<Map<String, byte[]>>of())) {
          assertTrue(board.write(content));
          var loan =
              Clipboard.borrow(
                  frameworks, Duration.ofSeconds(20), "", () -> copyElsewhere("東京 😀"));
          assertEquals(new Clipboard.Loan("東京 😀", Clipboard.ContentFate.KEPT), loan);
          // macOS may offer further flavours of the text.
          var after = board.read(type -> items.stream().anyMatch(item -> item.containsKey(type)));
          assertEquals(comparable(content), comparable(after.orElseThrow()));
        }
      } finally {
        board.write(developers);
      }
    }
  }

  private static List<String> comparable(List<Map<String, byte[]>> items) {
    return items.stream()
        .map(item ->
            item.keySet().stream()
                .sorted()
                .map(type -> type + Arrays.toString(item.get(type)))
                .toList()
                .toString())
        .toList();
  }

  @Test
  void sessionAndPreferencesCanBeRead() {
    var frameworks = os().frameworks();
    assertEquals(frameworks.isScreenLocked(), frameworks.isScreenLocked());
    assertEquals(0, os().data("org.example.absent", "nothing").length);
    assertEquals(Optional.empty(), os().preference("org.example.absent", "nothing"));
    assertFalse(os().grantee().isBlank());
  }

  @Test
  void processThatIsNoAppHasNoWindowsOrTheGrantIsMissing() {
    var os = os();
    try (var snapshot = new TreeSnapshot(os, (int) ProcessHandle.current().pid())) {
      assertEquals(List.of(), snapshot.windows());
      assertFalse(snapshot.application().isCycle());
    } catch (Failure failure) {
      assertEquals(
          failure.getMessage(), assertThrows(Failure.class, os::requireGrant).getMessage());
    }
  }
}
