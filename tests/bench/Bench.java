package tests.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lib.host.Json;
import tests.api.Script;
import tests.api.Showcase;
import tests.api.StandInApi;
import tests.support.Child;
import tests.support.Needs;
import tests.support.Sandbox;

/** The benchmark: installs pplx as a user would, then runs the chosen parts. */
public final class Bench {
  static final int ROUNDS = 11;

  final Path scratch = Files.createTempDirectory("pplx-bench");
  final String launcher = scratch.resolve("bin/pplx").toString();
  final String jbang = Needs.checkout().resolve("jbang").toString();
  final Table table;

  private Bench() throws IOException {
    new Child(
            outside(
                sandbox(),
                jbang,
                Needs.checkout() + "/pplx.java",
                "install",
                "--dir",
                scratch + "/bin"))
        .finish()
        .ok();
    table = new Table();
  }

  public static void run(List<String> words) throws Exception {
    var bench = new Bench();
    Predicate<String> wanted = part -> words.isEmpty() || words.contains(part);
    try {
      if (wanted.test("peer")) {
        new AgainstPeer(bench, false).run();
      }
      if (wanted.test("tls")) {
        new AgainstPeer(bench, true).run();
      }
      if (wanted.test("http")) {
        new OverHttp(bench).run();
      }
      if (wanted.test("start")) {
        new Alone(bench).starts();
      }
      if (wanted.test("size")) {
        new Alone(bench).sizes();
      }
      if (wanted.test("history")) {
        new Alone(bench).history();
      }
      if (wanted.test("web")) {
        new Subscriptions(bench).web();
      }
      if (wanted.test("desktop")) {
        new MacApps(bench).run();
      }
    } finally {
      new Child(new ProcessBuilder("rm", "-rf", bench.scratch.toString())).finish();
    }
  }

  /** A home of its own, so that no sample pays for an earlier one's runs. */
  Sandbox sandbox() throws IOException {
    var sandbox = new Sandbox(Files.createTempDirectory(scratch, "home"));
    sandbox.env.put("TERM", "xterm-256color");
    return sandbox;
  }

  Sandbox sandbox(StandInApi api) throws IOException {
    var sandbox = sandbox();
    sandbox.env.putAll(api.environment());
    return sandbox;
  }

  ProcessBuilder pplx(Sandbox sandbox, String... arguments) {
    return sandbox.builder(Stream.concat(Stream.of(launcher), Stream.of(arguments)).toList());
  }

  /** For tools that need the real home's caches. Still only the sandbox's state and addresses. */
  ProcessBuilder outside(Sandbox sandbox, String... command) {
    var builder = sandbox.builder(List.of(command));
    System.getenv().forEach(builder.environment()::putIfAbsent);
    builder.environment().put("HOME", System.getenv("HOME"));
    builder.environment().remove("PERPLEXITY_PROXY");
    return builder;
  }

  /** In a pseudo-terminal, by util-linux's {@code script}. */
  ProcessBuilder atTerminal(Sandbox sandbox, String arguments) {
    return sandbox.builder(
        List.of(
            "script",
            "-qfec",
            "stty cols 100 rows 40; exec " + launcher + " " + arguments,
            "/dev/null"));
  }

  /** Times a command from start to exit. It must succeed and print this. */
  void time(String name, ProcessBuilder command, String expected) throws Exception {
    table.time(name, () -> new Child(command).finish().ok().prints(expected));
  }

  /** An answer of about this many characters, in mixed Markdown, that cites all its sources. */
  static Script answer(int characters, int sources) {
    var text = new StringBuilder();
    for (int i = 0; text.length() < characters; i++) {
      text.append(Showcase.script().text.replace("[1]", "[" + (1 + i % sources) + "]"))
          .append('\n');
    }
    var script = new Script(text.substring(0, characters) + "\n\nThe end.");
    // As in recordings of the real API.
    script.deltaChars = 5;
    var results = new ArrayList<Object>();
    for (int id = 1; id <= sources; id++) {
      results.add(
          Json.object(
              "id",
              id,
              "url",
              "https://example.org/page/" + id,
              "title",
              "Page " + id,
              "snippet",
              "Words of a snippet. ".repeat(30),
              "source",
              "web"));
    }
    script.searches.add(results);
    return script;
  }
}
