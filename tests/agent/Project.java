package tests.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lib.agent.LocalCommand;
import lib.core.StopSignal;
import lib.host.Host;
import tests.support.Child;
import tests.support.Sandbox;

/** A start folder inside a made-up home, with a neighbour that must stay out of sight. */
final class Project {
  final Path home;
  final Path root;
  final Map<String, String> env = new HashMap<>();

  Project(Path temporary) throws IOException {
    home = temporary.toRealPath();
    root = Files.createDirectories(home.resolve("project"));
    env.putAll(new Sandbox(home).env);
    env.put("GIT_CONFIG_NOSYSTEM", "1");
    // Without git, thousands of commands start no process. GitIgnoreTest puts it back.
    env.remove("PATH");
  }

  Host host() {
    return host(root);
  }

  Host host(Path start) {
    var sandbox = new Sandbox(start);
    sandbox.env.clear();
    sandbox.env.putAll(env);
    return sandbox.host();
  }

  Project with(String name, String content) {
    new Sandbox(root).write(name, content);
    return this;
  }

  Project link(String name, String target) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.createSymbolicLink(root.resolve(name), Path.of(target));
    return this;
  }

  String run(String command) {
    return run(command, Duration.ofMinutes(1));
  }

  String run(String command, Duration limit) {
    return LocalCommand.run(host(), command, 16_000, limit, new StopSignal());
  }

  /** A real program's output in the start folder, to compare ours with. */
  String real(String... command) {
    var sandbox = new Sandbox(root);
    sandbox.env.putAll(env);
    return new Child(sandbox.builder(List.of(command))).finish().out().stripTrailing();
  }
}
