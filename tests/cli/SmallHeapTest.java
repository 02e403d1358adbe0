package tests.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Base64;
import org.junit.jupiter.api.Test;
import tests.api.Script;
import tests.support.Await;
import tests.support.WithApi;

/** The real process, with input at its limits and 256 MiB of heap. */
class SmallHeapTest extends WithApi {
  @Test
  void fiftyMebibytesOfAttachmentsArrive() {
    pplx.jvmOptions.add("-Xmx256m");
    pplx.write("big.log", "東" + "x".repeat((50 << 20) - 3));
    pplx.start("-f", "big.log", "q").finish().ok();
    var file = api.sent().get("input").items().getFirst().get("content").items().getLast();
    assertEquals(50 << 20, Base64.getDecoder().decode(file.get("file_data").text()).length);
    pplx.run("--dry-run", "-f", "big.log", "q").ok().prints("(52428800 bytes in Base64)");
  }

  @Test
  void hugeBlockIsPrintedAsItIsAtATerminal() {
    var text = "- **item**\n".repeat(100_000);
    api.next(new Script(text).with(script -> script.deltaChars = 100_000));
    pplx.terminal = _ -> true;
    assertTrue(pplx.run("q").ok().out().contains(text));
  }

  @Test
  void signalEndsAProcessWhoseOutputNobodyReads() throws Exception {
    api.next(new Script("word ".repeat(100_000)).with(script -> script.deltaChars = 100_000));
    var process = pplx.builder(pplx.command("pplx", "q")).start();
    try {
      var out = process.getInputStream();
      Await.until("the pipe fills", () -> out.available() >= 8192);
      process.toHandle().destroy();
      Await.until("it ends", () -> !process.isAlive());
    } finally {
      process.destroyForcibly();
    }
  }
}
