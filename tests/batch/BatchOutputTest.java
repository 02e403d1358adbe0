package tests.batch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import lib.cli.Cli;
import lib.host.Terminal;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tests.support.Await;

/** What is written, and what is never overwritten. */
class BatchOutputTest extends WithBatch {
  @BeforeEach
  void threeFirms() {
    pplx.write("in.csv", Firms.table(3));
  }

  @Test
  void csvAndTsvHaveTheInputThenTheAskedColumnsAndAByteOrderMark() {
    pplx.write("in.csv", "code;company\n007;Café\n-8;Café\n");
    var csv =
        "\uFEFFcode,company,ceo,ceo_sources,margin,margin_sources,notes,error,cost_usd,id\r\n"
            + "007,Café,Re Café,U,-2.5,U,,,0.00101,ID\r\n-8,Café,Re Café,U,-2.5,U,,,0,ID\r\n";
    for (var name : List.of("out.csv", "out.tsv")) {
      assertEquals(
          "",
          batch("--columns", "ceo, margin:number", "-o", name)
              .ok()
              .says("2 rows: 2 answered", name)
              .out());
      assertEquals(
          name.endsWith("csv") ? csv : csv.replace(',', '\t'),
          read(name).replace(Firms.SECOND, "U").replaceAll("batch_\\w+", "ID"));
    }
    assertEquals(List.of("Café"), billed);
  }

  @Test
  void textFromTheWebNeverBecomesAFormula() {
    var replies = List.of("=cmd()[3]", "@SUM(1);+2\n-3[3]", "\u001b-1[3]");
    play = (question, _) -> Firms.saying(replies.get(question.charAt(1) - '0'));
    batch("-o", "out.csv").ok();
    for (var cell : List.of(",'=cmd()[3],", ",\"'@SUM(1); +2\n -3[3]\",", ",'-1[3],")) {
      assertTrue(read("out.csv").contains(cell), read("out.csv"));
    }
    assertEquals(replies.getFirst(), column(batch().ok().out(), "answer").getFirst());
  }

  @Test
  void theInputIsNeverOverwritten() throws IOException {
    Files.createSymbolicLink(pplx.root.resolve("link.csv"), pplx.root.resolve("in.csv"));
    Files.createLink(pplx.root.resolve("hard.csv"), pplx.root.resolve("in.csv"));
    for (var name : List.of("./in.csv", "link.csv", "hard.csv")) {
      batch("-o", name, "--force").expect(2).says("is the input");
    }
    assertEquals(Firms.table(3), read("in.csv"));
  }

  @Test
  void aForeignOrEditedFileNeedsForce() {
    pplx.write("out.csv", "mine");
    batch("-o", "out.csv").expect(2).says("no batch wrote it", "--force");
    assertEquals("mine", read("out.csv"));
    assertEquals(List.of(), billed);
    batch("-o", "out.csv", "--force").ok();
    batch("-o", "out.csv").ok();
    pplx.write("out.csv", read("out.csv") + "my row\r\n");
    batch("-o", "out.csv").expect(2).says("has been edited");
    assertTrue(read("out.csv").endsWith("my row\r\n"));
  }

  @Test
  void aFileWithAnswersThatWouldBeDroppedNeedsForce() {
    batch("-o", "out.csv").ok();
    var whole = read("out.csv");
    batch("-o", "out.csv", "--limit", "1").ok();
    batch("-o", "out.csv", "--columns", "ceo")
        .expect(2)
        .says("3 answers that this command would drop");
    pplx.write("in.csv", Firms.table(2));
    batch("-o", "out.csv").expect(2).says("1 answer that this command would drop");
    assertEquals(whole, read("out.csv"));
    batch("-o", "out.csv", "--force").ok();
    assertEquals(3, read("out.csv").lines().count());
    assertEquals(3, billed.size());
  }

  @Test
  void aFileThatIsEditedDuringTheRunIsLeftAlone() {
    play =
        (_, usual) -> {
          pplx.write("out.csv", "typed meanwhile");
          return usual;
        };
    batch("-o", "out.csv", "--force").ok().says("left as it is", "out-2.csv");
    assertEquals("typed meanwhile", read("out.csv"));
    assertTrue(read("out-2.csv").contains("Re F2"));
  }

  @Test
  void aReplacedFileKeepsItsPermissionsAndItsLink() throws IOException {
    var real = pplx.write("kept/real.csv", "");
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-r-----"));
    var link = Files.createSymbolicLink(pplx.root.resolve("out.csv"), real);
    batch("-o", "out.csv").ok();
    assertTrue(Files.isSymbolicLink(link) && read("kept/real.csv").contains("Re F2"));
    assertEquals("rw-r-----", PosixFilePermissions.toString(Files.getPosixFilePermissions(real)));
    assertEquals(List.of("real.csv"), List.of(real.getParent().toFile().list()));
  }

  @Test
  void aDryRunShowsTheFirstRequestTheCountAndTheEstimate() {
    pplx.write("in.csv", Firms.table(3) + "F0,Bern\n,Rome\n");
    batch("--dry-run", "-o", "out.csv")
        .ok()
        .prints(
            "POST", "\"F0\"", "5 rows: 3 questions to ask, 1 row that cannot be asked", "$0.03");
    assertTrue(api.requests().isEmpty());
    assertFalse(Files.exists(pplx.root.resolve("out.csv")) || Files.exists(pplx.home()));
    batch("--limit", "1").ok();
    batch("--dry-run").ok().prints("\"F1\"", "2 questions to ask, 1 paid for already");
  }

  @Test
  void onlyATerminalGetsAProgressBar() {
    var held = Firms.saying("Late[3]").held();
    play = (question, usual) -> question.equals("F2") ? held : usual;
    pplx.terminal = stream -> stream == Terminal.Stream.ERR;
    var err = new ByteArrayOutputStream();
    var host = pplx.host(InputStream.nullInputStream(), OutputStream.nullOutputStream(), err);
    var running =
        CompletableFuture.supplyAsync(() -> Cli.run(pplx.program, host, List.of(command())));
    Await.until(
        "the bar shows rows, cost and time",
        () ->
            err.toString(StandardCharsets.UTF_8)
                .matches("(?s).*█░+ 2/3 rows · \\$0.00202 · \\d+ s left.*"));
    held.release();
    assertEquals(0, running.join());
    pplx.terminal = Terminal.NONE;
    assertTrue(
        batch()
            .ok()
            .err()
            .matches("3 rows: 3 answered \\(3 of them earlier\\) · \\$0.00 · \\d+ s\n"));
    assertEquals("", batch("-q").ok().err());
  }
}
