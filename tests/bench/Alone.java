package tests.bench;

import java.nio.file.Files;
import java.util.Map;
import tests.api.StandInApi;
import tests.support.Await;
import tests.support.Child;
import tests.support.Needs;

/** The timings that have no peer, each against its own baseline. */
final class Alone {
  private static final int ROUNDS = 7;
  private static final int RUNS = 20_000;

  private final Bench bench;
  private final Table table;

  Alone(Bench bench) {
    this.bench = bench;
    table = bench.table;
  }

  void starts() throws Exception {
    try (var api = new StandInApi()) {
      var home = bench.sandbox(api);
      var hello =
          home.write(
              "hello.java",
              "class hello { public static void main(String[] a) { System.out.println(\"hello\"); }"
                  + " }");
      for (int round = -1; round <= ROUNDS; round++) {
        var name = round <= 0 ? "unused " : "";
        bench.time(name + "hello", bench.outside(home, bench.jbang, hello.toString()), "hello");
        bench.time(
            name + "jbang",
            bench.outside(home, bench.jbang, Needs.checkout() + "/pplx.java", "q"),
            "MCP is");
        bench.time(
            name + "plain",
            bench.outside(home, bench.jbang, "run", Needs.checkout() + "/pplx.java", "q"),
            "MCP is");
        bench.time(
            name + "script",
            bench.outside(home, bench.jbang, Needs.checkout() + "/examples/ask.java", "q"),
            "MCP is");
        bench.time(name + "help", bench.pplx(home, "--help"), "Usage");
        bench.time(name + "terminal", bench.atTerminal(home, "q"), "Sources");
        long start = System.nanoTime();
        try (var chat = new Child(bench.atTerminal(home, ""))) {
          // The line editor turns bracketed paste on as it shows its prompt.
          Await.until("the prompt shows", () -> chat.out().contains("\033[?2004h"));
          table.add(name + "chat", Table.since(start));
          chat.input("exit\r").finish().ok();
        }
      }
    }
    table.row("`./jbang pplx.java QUESTION`", "jbang", "a JBang hello world", "hello");
    table.row(
        "The same through JBang itself (`./jbang run`)", "plain", "a JBang hello world", "hello");
    table.row("`./jbang examples/ask.java QUESTION`", "script", "a JBang hello world", "hello");
    table.row("`pplx --help`", "help");
    table.row("`pplx QUESTION` at a terminal", "terminal");
    table.row("The chat's first prompt", "chat");
  }

  void sizes() throws Exception {
    try (var api = new StandInApi()) {
      var answers = Map.of("small", Bench.answer(50_000, 30), "large", Bench.answer(500_000, 300));
      for (int round = 0; round < ROUNDS; round++) {
        for (var size : answers.keySet()) {
          api.otherwise = _ -> answers.get(size);
          bench.time(size + " pipe", bench.pplx(bench.sandbox(api), "q"), "The end.");
          bench.time(size + " terminal", bench.atTerminal(bench.sandbox(api), "q"), "The end.");
        }
      }
    }
    table.row(
        "A 500 KB answer with 300 sources, piped", "large pipe", "50 KB with 30", "small pipe");
    table.row("The same at a terminal", "large terminal", "50 KB with 30", "small terminal");
  }

  void history() throws Exception {
    try (var api = new StandInApi()) {
      var script = Bench.answer(2000, 10);
      api.otherwise = _ -> script;
      var homes = Map.of("empty", bench.sandbox(api), "full", bench.sandbox(api));
      var full = homes.get("full");
      var id = full.run("--json", "q").ok().json().get("id").text();
      // A run keeps its sources' snippets, which reach 4 KB each and are most of its file.
      var saved =
          Files.readString(full.home().resolve("runs/" + id + ".json"))
              .replaceAll("(\"snippet\":\")[^\"]*", "$1" + "Words of a snippet. ".repeat(200));
      for (int i = 0; i < RUNS; i++) {
        Files.writeString(
            full.home().resolve("runs/resp_" + i + ".json"),
            saved.replace(id, "resp_" + i).replace("The end.", "word" + i + "x"));
      }
      for (int round = 0; round < ROUNDS; round++) {
        for (var name : homes.keySet()) {
          bench.time(name + " ask", bench.pplx(homes.get(name), "q"), "The end.");
          bench.time(name + " follow", bench.pplx(homes.get(name), "-c", "q"), "The end.");
        }
        bench.time("list", bench.pplx(full, "history"), "resp_");
        bench.time("find", bench.pplx(full, "history", "search", "word7x"), "resp_7 ");
      }
    }
    table.row("A question with 20,000 saved runs", "full ask", "with none", "empty ask");
    table.row("`-c` with 20,000", "full follow", "with none", "empty follow");
    table.row("`history` with 20,000", "list");
    table.row("`history search` through 20,000 of 43 KB each", "find");
  }
}
