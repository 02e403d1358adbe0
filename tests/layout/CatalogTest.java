package tests.layout;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.SimpleFileServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.List;
import lib.host.Host;
import lib.host.Subprocess;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tests.api.Script;
import tests.support.Child;
import tests.support.Needs;
import tests.support.PlainJbang;
import tests.support.WithApi;

/** The wrapper, and the root catalog, which runs the sources over HTTP with no checkout. */
class CatalogTest extends WithApi {
  @BeforeEach
  void shareCaches() {
    PlainJbang.lendCaches(pplx);
  }

  @Test
  void answersThroughTheCatalogOverHttp() {
    var server =
        SimpleFileServer.createFileServer(
            new InetSocketAddress("127.0.0.1", 0),
            Needs.checkout(),
            SimpleFileServer.OutputLevel.NONE);
    server.start();
    try {
      pplx.write("history.json", "[{\"role\": \"user\", \"content\": \"two words\"}]");
      var alias = "pplx@http://127.0.0.1:" + server.getAddress().getPort() + "/jbang-catalog.json";
      var command =
          List.of(
              Needs.checkout().resolve("jbang").toString(),
              alias,
              "ask",
              "naïve?",
              "--messages",
              "@history.json");
      pplx.env.put("LANG", "C");
      pplx.env.put("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC");
      assertEquals(
          Script.standard().text,
          new Child(pplx.builder(command)).finish().ok().result().get("answer").text());
      assertEquals(
          List.of("two words", "naïve?"),
          api.sent().get("input").items().stream()
              .map(turn -> turn.get("content").text())
              .toList());
    } finally {
      server.stop(0);
    }
  }

  @Test
  void wrapperHandsYourOwnJbangTheWordsOfAQuestionUnchanged() {
    var own = pplx.write("bin/jbang", "#!/bin/sh\nprintf '%s|' \"$@\"\n");
    assertTrue(own.toFile().setExecutable(true));
    pplx.env.put("PATH", own.getParent() + ":" + System.getenv("PATH"));
    var clone = Needs.checkout();
    var command =
        List.of(
            clone + "/jbang", clone + "/pplx.java", "--messages", "@a", "--", "--messages", "do");
    assertEquals(
        "run|-Dpplx.origin=" + clone + "|" + clone + "/pplx.java|--messages=@a|--|--messages|do|",
        new Child(pplx.builder(command)).finish().ok().out());
  }

  @Test
  void wrapperNeverRunsOldCodeAndLeavesArgumentsAlone() throws IOException {
    assumeTrue(
        Subprocess.find(Host.system(), "jbang").isEmpty(),
        "the wrapper hands over to your own JBang");
    var wrapper = Files.copy(Needs.checkout().resolve("jbang"), pplx.root.resolve("jbang.sh"));
    pplx.write(
        "probe.java",
        "//SOURCES lib/cli/Word.java\n"
            + "class probe { public static void main(String[] a) { System.out.print(Word.IS +"
            + " java.util.List.of(a)); } }");
    for (var word : List.of("old", "old", "new")) {
      var source =
          pplx.write("lib/cli/Word.java", "class Word { static String IS = \"" + word + "\"; }");
      assertTrue(source.toFile().setLastModified(0));
      var command =
          List.of(
              "bash",
              wrapper.toString(),
              "probe.java",
              "@probe.java",
              "",
              "$HOME *",
              "--",
              "--messages",
              "do");
      assertEquals(
          word + "[@probe.java, , $HOME *, --, --messages, do]",
          new Child(pplx.builder(command)).finish().ok().out());
    }
  }
}
