package tests.mac;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lib.core.Failure;
import lib.host.Host;
import lib.mac.Clipboard;
import lib.mac.MacOs;
import lib.mac.TreeSnapshot;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tests.support.Needs;
import tests.support.Sandbox;

class BindingsTest extends BindingsContract {
  private static final Duration LONG = Duration.ofSeconds(20);
  private Sandbox sandbox;
  private StandInMac mac;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    sandbox = new Sandbox(folder);
    mac = new StandInMac(sandbox);
  }

  @AfterEach
  void stop() throws IOException {
    mac.close();
  }

  @Override
  MacOs os() {
    return mac.os();
  }

  @Override
  void copyElsewhere(String text) {
    mac.clipboard.setText(text);
  }

  /** Linux forgives what Apple silicon would not: varargs, and types of the wrong width. */
  @ParameterizedTest
  @ValueSource(strings = {"CoreFoundation", "ApplicationServices", "CoreGraphics"})
  void everyBindingHasTheWidthsOfItsCDeclaration(String name) throws Exception {
    var source = Files.readString(Needs.checkout().resolve("tests/mac/frameworks.c"));
    for (var method : Class.forName("lib.mac." + name).getDeclaredMethods()) {
      assertFalse(method.isVarArgs(), method::toString);
      var declared =
          Pattern.compile("(?m)^(\\w[\\w *]*?)\\b" + method.getName() + "\\(([^)]*)\\) \\{")
              .matcher(source);
      assertTrue(declared.find(), method::toString);
      assertEquals(
          Stream.of(
                  (declared.group(1) + "," + declared.group(2)).replaceAll(",void$", "").split(","))
              .map(BindingsTest::width)
              .collect(Collectors.joining(" ")),
          Stream.concat(Stream.of(method.getReturnType()), Stream.of(method.getParameterTypes()))
              .map(type ->
                  type.isArray() || type == Pointer.class || type == PointerByReference.class
                      ? "pointer"
                      : type.getName())
              .collect(Collectors.joining(" ")),
          method::toString);
    }
  }

  private static String width(String declaration) {
    var type = declaration.strip().replace("unsigned ", "").split(" ")[0];
    return switch (declaration.contains("*") ? "Ref" : type) {
      case "Ref" -> "pointer";
      case "Boolean", "uint8_t" -> "byte";
      case "uint16_t" -> "short";
      case "uint32_t", "pid_t" -> "int";
      case "uint64_t" -> "long";
      case "CFRange" -> "long long";
      default -> type;
    };
  }

  @ParameterizedTest
  @CsvSource({"null, NULL reference", "type, wrong type", "twice, already released"})
  void standInAbortsOnMisuse(String misuse, String complaint) {
    var run = os().run("misuse", misuse);
    assertEquals(134, run.exitCode());
    assertTrue(run.err().contains(complaint), run::toString);
  }

  @Test
  void referencesAreCountedAndCannotBeUsedAfterRelease() {
    var snapshot = new TreeSnapshot(os(), 1);
    assertTrue(mac.liveObjects() > 0);
    snapshot.close();
    snapshot.close();
    assertThrows(IllegalStateException.class, () -> snapshot.application().value());
    assertThrows(IllegalStateException.class, () -> snapshot.application().press());
  }

  @Test
  void clipboardIsRestoredWhenCopyFails() {
    mac.clipboard.setText("mine");
    var before = mac.clipboard.content();
    Runnable copy =
        () -> {
          mac.clipboard.setText("theirs");
          throw Failure.interrupted();
        };
    assertThrows(Failure.class, () -> Clipboard.borrow(os().frameworks(), LONG, "", copy));
    assertEquals(before, mac.clipboard.content());
  }

  @Test
  void textThatFollowsTheClearIsAwaited() {
    mac.clipboard.setText("mine");
    var before = mac.clipboard.content();
    Runnable copy =
        () -> {
          mac.clipboard.set(List.of());
          CompletableFuture.delayedExecutor(30, TimeUnit.MILLISECONDS)
              .execute(() -> mac.clipboard.fill("late"));
        };
    assertEquals("late", Clipboard.borrow(os().frameworks(), LONG, "", copy).text());
    assertEquals(before, mac.clipboard.content());
  }

  @Test
  void pressThatCopiesNothingNeverYieldsTheUsersText() {
    mac.clipboard.setText("mine");
    long changes = mac.clipboard.changes();
    assertEquals(
        "", Clipboard.borrow(os().frameworks(), Duration.ofMillis(1), "", () -> {}).text());
    assertEquals(changes, mac.clipboard.changes());
  }

  @Test
  void missingFrameworksAreSetUpFailure() {
    var bare = new MacOs(sandbox.host(), sandbox.root.resolve("empty"));
    assumeTrue(!Host.isMac(), "JNA would find the real ones");
    assertEquals(Failure.Kind.SETUP, assertThrows(Failure.class, bare::frameworks).kind());
  }
}
