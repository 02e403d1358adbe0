package tests.mac;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import lib.mac.MacOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import tests.support.Child;
import tests.support.Sandbox;

/** The bindings against macOS itself. It uses the clipboard, and puts its content back. */
@EnabledOnOs(value = OS.MAC, disabledReason = "needs macOS")
class RealFrameworksTest extends BindingsContract {
  @TempDir Path folder;

  @Override
  MacOs os() {
    return MacOs.local(new Sandbox(folder).host(), "This test");
  }

  @Override
  void copyElsewhere(String text) {
    try {
      new Child(
              new Sandbox(folder)
                  .builder(List.of("/usr/bin/env", "LC_ALL=en_US.UTF-8", "/usr/bin/pbcopy")))
          .input(text)
          .finish()
          .ok();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
