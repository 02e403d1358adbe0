package tests.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import tests.api.Showcase;
import tests.api.StandInApi;
import tests.support.CatalogHost;
import tests.support.Needs;
import tests.support.PlainJbang;

/** The published catalog and scripts that use it, through JBang's own jar. */
record ThroughCatalog(Bench bench) {
  private static final String HELLO = "//JAVA 25+\nvoid main() { IO.println(\"hello\"); }\n";

  void run() throws Exception {
    try (var api = new StandInApi();
        var site = new CatalogHost(Files.createTempDirectory(bench.scratch, "site"))) {
      api.otherwise = _ -> Showcase.script();
      var home = bench.sandbox(api);
      var jbang = new PlainJbang(home);
      home.env.remove("JBANG_OWN_OPTIONS");
      var alias = site.alias("pplx");
      var hello = home.write("hello.java", HELLO);
      jbang.run("init", "-t", site.alias("script"), "published.java").ok();
      var clone = Needs.checkout();
      jbang.run("init", "-t", "script@" + clone, "-Dpplx=" + clone, "cloned.java").ok();
      bench.time("catalog first", jbang.builder(alias, "q"), "MCP is");
      for (int round = 0; round <= Bench.ROUNDS; round++) {
        var name = round == 0 ? "unused " : "catalog ";
        edit(name + "edit hello", jbang, hello, "hello");
        edit(name + "edit published", jbang, home.root.resolve("published.java"), "MCP is");
        edit(name + "edit cloned", jbang, home.root.resolve("cloned.java"), "MCP is");
        bench.time(name + "hello", jbang.builder("hello.java"), "hello");
        // For any alias JBang also consults a catalog on GitHub, which it caches. Here that cannot
        // be reached, so JBang tries on every run unless it is told to stay offline.
        bench.time(name + "question", jbang.builder("--offline", alias, "q"), "MCP is");
        bench.time(name + "cut off", jbang.builder(alias, "q"), "MCP is");
      }
    }
    var table = bench.table;
    var plain = "a JBang hello world";
    table.row(
        "`jbang --offline pplx@CATALOG QUESTION`", "catalog question", plain, "catalog hello");
    table.row(
        "The same without `--offline`, and GitHub out of reach",
        "catalog cut off",
        plain,
        "catalog hello");
    table.row("The first run, which writes the class archive", "catalog first");
    table.row(
        "Edit and run a script on the published jar",
        "catalog edit published",
        plain,
        "catalog edit hello");
    table.row("The same on a clone's sources", "catalog edit cloned", plain, "catalog edit hello");
  }

  private void edit(String name, PlainJbang jbang, Path script, String expected) throws Exception {
    Files.writeString(script, Files.readString(script) + "// An edit.\n");
    bench.time(name, jbang.builder(script.toString()), expected);
  }
}
