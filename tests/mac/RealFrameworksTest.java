package tests.mac;

import java.nio.file.Path;
import lib.mac.MacOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import tests.support.Sandbox;

/** The bindings against macOS itself, on a pasteboard of its own. */
@EnabledOnOs(value = OS.MAC, disabledReason = "needs macOS")
class RealFrameworksTest extends BindingsContract {
  @TempDir Path folder;

  @Override
  MacOs os() {
    return MacOs.local(new Sandbox(folder).host(), "This test");
  }

  @Override
  String pasteboard() {
    return "org.example.pplx-test";
  }
}
