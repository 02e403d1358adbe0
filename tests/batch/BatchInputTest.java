package tests.batch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Text files as people save them. */
class BatchInputTest extends WithBatch {
  private static final String WHO = "Who runs {company name}, in {city}?";

  @Test
  void everyWayOfSavingATableAsksTheSameQuestions() {
    for (var saved :
        List.of(
            "code,company name,city\n007,\"Café, Inc.\",Oslo\n008,Beta,Köln\n",
            "\uFEFFcode;Company  Name ;CITY\r\n"
                + "007;Café, Inc.;Oslo\r\n\r\n"
                + ";;\r\n"
                + "008;\u001b[32mBeta\u001b[0m;Köln",
            "code\tcompany_name\tcity\r007\tCafé, Inc.\tOslo\r008\t Beta\u00a0\tKo\u0308ln\r",
            "sep=;\n"
                + "\"Our \"\"firms\"\"\"\n\n"
                + "\"code\";\"company name\";\"city\"\n"
                + "\"007\";\"Café, Inc.\";\"Oslo\"\n"
                + "008;Beta;Köln\n",
            "Firms,,,\n"
                + "By,me,,\n"
                + "code, company name, city,\n"
                + "007, \"Café, Inc.\", Oslo,\n"
                + "008, Beta, Köln,\n"
                + ",,,\n")) {
      pplx.write("in.CSV", saved);
      var out = pplx.run("batch", "in.CSV", WHO).ok().out();
      assertEquals(List.of("007", "008"), column(out, "code"), saved);
      assertEquals(
          List.of("Who runs Beta, in Köln?", "Who runs Café, Inc., in Oslo?"),
          billedInOrder(),
          saved);
    }
  }

  @Test
  void aTitleOrARowThatHoldsAFieldsNameIsNotTakenForTheHeader() {
    pplx.write("in.csv", "Company\n\nCompany,City\nAcme,Oslo\n");
    assertEquals(List.of("Acme"), column(batch().ok().says("header is in row 3").out(), "Company"));
    pplx.write("in.csv", "company,kind\nAcme,company\nBeta,charity\n");
    assertEquals(List.of("Acme", "Beta"), column(batch().ok().out(), "company"));
    pplx.write("in.csv", "company\nAcme\nFord, Company\nBeta; Sons\n");
    assertEquals(
        List.of("Acme", "Ford, Company", "Beta; Sons"), column(batch().ok().out(), "company"));
  }

  @Test
  void aHeaderInDoubtIsNamedAndNotGuessed() {
    for (var saved :
        List.of(
            "Filter,Company,By,me\n\ncompany,city\nAcme,Oslo\n",
            "Company,Acme Group\n,\ncompany,city\nAcme,Oslo\n")) {
      pplx.write("in.csv", saved);
      batch().expect(2).says("Rows 1 and 3 of in.csv could both be the header");
    }
    assertEquals(List.of(), billed);
  }

  @Test
  void aHeaderOverEmptyColumnsBeatsTheTitle() {
    for (var title : List.of("Company", "Company,,")) {
      pplx.write("in.csv", title + "\nCompany,City,Web\nAcme,,\nBeta,,\n");
      assertEquals(List.of("Acme", "Beta"), column(batch().ok().out(), "Company"));
    }
  }

  @Test
  void aRepeatedHeaderIsNotAsked() {
    pplx.write("in.csv", "company,city\nAcme,Oslo\n\nCompany,City\nBeta,Rome\n");
    batch().expect(1).says("Row 4: Not asked: the row repeats the header.");
    assertEquals(List.of("Acme", "Beta"), billedInOrder());
  }

  @Test
  void anyCellComesOutAsItWentIn() {
    var random = new Random(17);
    var pieces =
        List.of(
            "007", " ", ",", ";", "\t", "\"", "\n", "\r\n", "é", "😀", "=1+1", "{city}", "1e5",
            "\\");
    for (var separator : List.of(",", ";", "\t")) {
      var cells = new ArrayList<String>();
      var table = new StringBuilder("memo" + separator + "company\n");
      for (int row = 0; row < 200; row++) {
        cells.add(
            random
                .ints(random.nextInt(6), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining()));
        table
            .append('"')
            .append(cells.getLast().replace("\"", "\"\""))
            .append('"')
            .append(separator)
            .append("Acme\r\n");
      }
      pplx.write("in.csv", table.toString());
      assertEquals(cells, column(batch().ok().out(), "memo"));
      // What was written is read back, under a header whose added names are changed.
      batch("-o", "out.csv", "--force").ok();
      pplx.write("in.csv", read("out.csv").replaceFirst("answer.*", "a,b,c,d,e,f"));
      assertEquals(cells, column(batch().ok().out(), "memo"));
    }
    assertEquals(List.of("Acme"), billed);
  }

  @Test
  void rowsThatCannotBeAskedAreReportedAndKept() {
    pplx.write("in.csv", "company,city\n,Oslo\nAcme, Inc.,Bern\n#N/A,Rome\nBeta\n");
    var result =
        batch()
            .expect(1)
            .says(
                "Row 2: Not asked: company is empty.",
                "Row 3",
                "more cells",
                "#N/A",
                "3 of 4 rows failed");
    assertEquals(List.of("Oslo", " Inc.", "Rome", ""), column(result.out(), "city"));
    assertEquals(List.of("", "Bern", "", ""), column(result.out(), "column_3"));
    assertEquals(List.of("Beta"), billed);
  }

  @Test
  void jsonLinesKeepTheirValues() {
    pplx.write(
        "in.jsonl",
        "\uFEFF{\"question\":\"a\",\"n\":1.50,\"big\":12345678901234567890123,\"o\":{\"x\":[null]}}\r\n\n"
            + "{\"n\":null,\"question\":42}\n"
            + "{\"question\":\"\"}\n");
    pplx.run("batch", "in.jsonl")
        .expect(1)
        .prints(
            "{\"question\":\"a\",\"n\":1.50,\"big\":12345678901234567890123,\"o\":{\"x\":[null]},\"answer\":",
            "{\"question\":42,\"n\":null,\"answer\":")
        .says("Row 4: Not asked: question is empty.");
    assertEquals(List.of("42", "a"), billedInOrder());
  }

  @Test
  void otherFilesAndStandardInputHaveAQuestionInEachLine() {
    assertEquals(
        List.of("a, \"b\"", "line"),
        column(pplx.pipe("a, \"b\"\r\n\nline\n", "batch", "-").ok().out(), "line"));
    pplx.write("list.txt", "{line}\n");
    pplx.run("api", "batch", "list.txt", "Say {{{Line}}}").ok();
    assertEquals(List.of("Say {{line}}", "a, \"b\"", "line"), billedInOrder());
  }

  @Test
  void faultsInTheFileAreNamedBeforeAnythingIsSent() throws IOException {
    String[][] cases = {
      {
        "firm;town\nAcme;Oslo\n", "no column \"company\". Its columns seem to be \"firm\", \"town\""
      },
      {"company,Company \nAcme,Beta\n", "twice, as columns 1 and 2"},
      {"company,x,x\nAcme,1,2\n", "\"x\" twice"},
      {"company,Notes\nAcme,x\n", "already has a column \"Notes\""},
      {"company,city\nAcme,Oslo\n\"Beta,Bern\nGamma,Rome\n", "never closed, in line 3"},
      {"company,city\nAcme,Oslo\n\"Beta\" Ltd,Bern\n", "stray quote"},
      {"company,city\n", "no rows"},
      {"\n \n", "is empty"},
      {"company" + ",x".repeat(1000) + "\nAcme\n", "over 1,000 columns"},
      {"company\n" + "a\n".repeat(100_001), "over 100,000 rows"},
    };
    for (var fault : cases) {
      pplx.write("in.csv", fault[0]);
      batch().expect(2).says(fault[1]);
    }
    for (var encoding : List.of(ISO_8859_1, UTF_16, UTF_16LE)) {
      Files.writeString(
          pplx.root.resolve("in.csv"),
          encoding == UTF_16LE ? "company\nAcme\n" : "company\nCafé\n",
          encoding);
      batch().expect(2).says("not UTF-8");
    }
    for (var line : List.of("[1]", "{\"question\":", "{\"question\":\"a\",\"question\":\"b\"}")) {
      pplx.write("in.jsonl", "{\"question\":\"a\"}\n" + line);
      pplx.run("batch", "in.jsonl").expect(2).says("Line 2 of in.jsonl");
    }
    var endless =
        new InputStream() {
          @Override
          public int read() {
            return 'a';
          }
        };
    pplx.pipe(endless, "batch", "-").expect(2).says("over 32 MiB");
    assertTrue(api.requests().isEmpty());
  }

  @Test
  void faultsInTheCommandAreNamedBeforeAnythingIsSent() {
    pplx.write("in.csv", Firms.table(1));
    pplx.run("batch", "in.csv", "Who?").expect(2).says("no {field}");
    pplx.run("batch", "in.csv", "Who is {company?").expect(2).says("brace", "character 8");
    pplx.run("batch", "in.csv").expect(2).says("no column \"question\"", "{company}");
    pplx.run("batch", "gone.csv").expect(2).says("no such file");
    batch("--backend", "web").expect(2).says("always uses the API");
    batch("--mode", "council").expect(2).says("no council mode");
    batch("--jobs", "0").expect(2).says("--jobs");
    batch("--limit", "0").expect(2).says("--limit");
    batch("--budget", "NaN").expect(2).says("--budget");
    batch("--columns", "City").expect(2).says("already has a column \"city\"");
    batch("-o", "out.pdf").expect(2).says("no format");
    batch("-o", "nowhere/out.csv").expect(2).says("Cannot write");
    assertTrue(api.requests().isEmpty());
  }
}
