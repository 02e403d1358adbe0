package tests.bench;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lib.host.Disk;
import lib.host.Json;
import tests.api.Script;
import tests.api.Showcase;
import tests.api.StandInApi;
import tests.support.Child;
import tests.support.Needs;
import tests.support.Sandbox;

/** The benchmark: installs pplx as a user would, then runs the chosen sections. */
public final class Bench {
  static final int ROUNDS = 9;

  /** Names a launcher that is installed already, which is then timed as it is. */
  private static final String LAUNCHER_VARIABLE = "PPLX_BENCH_LAUNCHER";

  private interface Section {
    void run(Bench bench) throws Exception;
  }

  final Path scratch = Files.createTempDirectory("pplx-bench");
  final String launcher = System.getenv().getOrDefault(LAUNCHER_VARIABLE, scratch + "/bin/pplx");
  final String jbang = Needs.checkout().resolve("jbang").toString();
  final Table table = new Table();
  private AgainstPeer peer;

  private Bench() throws IOException {}

  /** In the order of the table's rows. */
  private static Map<String, Section> sections() {
    var sections = new LinkedHashMap<String, Section>();
    sections.put("calls", bench -> bench.peer().spacedCalls());
    sections.put("tls", bench -> bench.peer().starts());
    sections.put("npx", bench -> bench.peer().throughNpx());
    sections.put("http", bench -> new OverHttp(bench).run());
    sections.put("start", bench -> new Alone(bench).starts());
    sections.put("catalog", bench -> new ThroughCatalog(bench).run());
    sections.put("size", bench -> new Alone(bench).sizes());
    sections.put("history", bench -> new Alone(bench).history());
    sections.put("verify", bench -> new Verifying(bench).run());
    sections.put("batch", bench -> new Sheets(bench).rates());
    sections.put("rows", bench -> new Sheets(bench).sizes());
    sections.put("web", bench -> new Subscriptions(bench).web());
    sections.put("desktop", bench -> new MacApps(bench).run());
    return sections;
  }

  /** Runs the named sections, or all of them. */
  public static void run(List<String> names) throws Exception {
    var sections = sections();
    if (!sections.keySet().containsAll(names)) {
      System.err.println("The sections are: " + String.join(", ", sections.keySet()) + ".");
      System.exit(2);
    }
    var bench = new Bench();
    try {
      if (System.getenv(LAUNCHER_VARIABLE) == null) {
        bench.install();
      }
      for (var name : names.isEmpty() ? sections.keySet() : names) {
        sections.get(name).run(bench);
      }
    } finally {
      if (bench.peer != null) {
        bench.peer.close();
      }
      Disk.deleteTree(bench.scratch);
    }
  }

  private void install() throws IOException {
    var script = Needs.checkout() + "/pplx.java";
    new Child(outside(sandbox(), jbang, script, "install", "--dir", scratch + "/bin"))
        .input("")
        .finish()
        .ok();
  }

  private AgainstPeer peer() throws Exception {
    if (peer == null) {
      peer = new AgainstPeer(this);
    }
    return peer;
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
    // An open pipe would be waited for, as input to the question. script(1) must keep its own.
    if (!command.command().getFirst().equals("script")) {
      command.redirectInput(new File("/dev/null"));
    }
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
