package lib.web;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import lib.core.Failure;
import lib.host.Host;
import lib.host.Subprocess;

/** The browser on our profile as a plain window with no automation, in which a person signs in. */
final class SignInWindow implements AutoCloseable {
  /**
   * Becomes the browser, and leaves a watcher that interrupts it when our end of its input closes,
   * even by kill -9. SIGINT makes Chrome save its newest cookies, which SIGTERM does not.
   */
  private static final String TIED_TO_US =
      "exec 3<&0; (trap '' HUP TERM; read -r _ <&3; kill -INT $$) & exec \"$@\" </dev/null 3<&-";

  private final Process process;

  SignInWindow(Host host, String address) {
    List<String> command = new ArrayList<>();
    if (!Host.isWindows()) {
      command.addAll(List.of("/bin/sh", "-c", TIED_TO_US, "sh"));
    }
    command.add(Chrome.find(host).toString());
    command.addAll(Chrome.arguments(host));
    command.add(address);
    try {
      process =
          Subprocess.builder(host, command)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
    } catch (IOException e) {
      throw Failure.setup("Cannot start the browser: " + e.getMessage(), "Run `pplx doctor`.")
          .causedBy(e);
    }
  }

  boolean isOpen() {
    return process.isAlive();
  }

  /** Throws if the browser ended by failing, and not because the person closed it. */
  void checkShown() {
    if (!process.isAlive() && process.exitValue() != 0) {
      throw Failure.setup(
          "The browser could not show its window (exit code " + process.exitValue() + ").",
          "Sign in from a desktop session, or over `ssh -X`.");
    }
  }

  @Override
  public void close() {
    try {
      process.getOutputStream().close();
      if (Host.isWindows() && process.isAlive()) {
        Subprocess.run(
            new ProcessBuilder("taskkill", "/PID", String.valueOf(process.pid())),
            Duration.ofSeconds(10));
      }
      process.waitFor(Duration.ofSeconds(15));
    } catch (IOException e) {
      process.destroy();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }
}
