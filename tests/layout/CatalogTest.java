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
import tests.support.WithApi;

/** The way that strangers run pplx: JBang, a catalog over HTTP, and no checkout. */
class CatalogTest extends WithApi {
  @BeforeEach
  void shareCaches() {
    // The libraries and JBang itself are taken from where running the tests has put them.
    var home = System.getProperty("user.home");
    pplx.env.put(
        "JBANG_REPO", System.getenv().getOrDefault("JBANG_REPO", home + "/.m2/repository"));
    pplx.env.put(
        "XDG_CACHE_HOME",
        System.getenv().getOrDefault("XDG_CACHE_HOME", Host.system().userHome() + "/.cache"));
    pplx.env.put("JBANG_DIR", pplx.root.resolve("jbang").toString());
    pplx.env.put("JAVA_HOME", System.getProperty("java.home"));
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
      var command = List.of("bash", wrapper.toString(), "probe.java", "@probe.java", "", "$HOME *");
      assertEquals(
          word + "[@probe.java, , $HOME *]", new Child(pplx.builder(command)).finish().ok().out());
    }
  }
}
