package tests.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import tests.support.Child;

/** Workbooks written out part by part as Excel saves them, and read back by openpyxl. */
class BatchWorkbookTest extends WithBatch {
  private static final String MAIN =
      " xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'";
  private static final String TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.";

  /** The styles 1 to 5 are a local date, a padded code, a percentage, a time and money. */
  private static final String STYLES =
      "<styleSheet"
          + MAIN
          + "><numFmts><numFmt numFmtId='164' formatCode='000'/><numFmt numFmtId='165'"
          + " formatCode='[Red]#,##0.00\\ \"USD\"'/></numFmts><cellXfs><xf numFmtId='0'/><xf"
          + " numFmtId='14'/><xf numFmtId='164'/><xf numFmtId='9'/><xf numFmtId='20'/><xf"
          + " numFmtId='165'/></cellXfs></styleSheet>";

  private static final String TABLE =
      "<row r='1'>"
          + text("Our firms")
          + "</row><row r='3'>"
          + text("company")
          + text("code")
          + text("since")
          + text("share")
          + text("opens")
          + text("sales")
          + text("listed")
          + text("sum")
          + text("memo")
          + "</row><row r='4'><c r='A4' t='s'><v>0</v></c><c r='B4' s='2'><v>7</v></c><c r='C4'"
          + " s='1'><v>43904</v></c><c r='D4' s='3'><v>0.12</v></c><c r='E4'"
          + " s='4'><v>0.39583333333333331</v></c><c r='F4' s='5'><v>1234.5</v></c><c r='G4'"
          + " t='b'><v>1</v></c><c r='H4'><f>0.1+0.2</f><v>0.30000000000000004</v></c><c r='I4'"
          + " t='s'><v>1</v></c></row><row r='9'><c r='XFD9' s='1'/></row>";

  private static String text(String value) {
    return "<c t='inlineStr'><is><t>" + value + "</t></is></c>";
  }

  private void workbook(String rows, int paddingMebibytes) throws IOException {
    var parts =
        Map.of(
            "[Content_Types].xml",
            "<Types><Override PartName='/xl/workbook.xml' ContentType='"
                + TYPE
                + "sheet.main+xml'/>"
                + "<Override PartName='/xl/styles.xml' ContentType='"
                + TYPE
                + "styles+xml'/>"
                + "<Override PartName='/xl/sharedStrings.xml' ContentType='"
                + TYPE
                + "sharedStrings+xml'/></Types>",
            "xl/workbook.xml",
            "<workbook"
                + MAIN
                + " xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'><sheets><sheet"
                + " name='Old' sheetId='1' state='hidden' r:id='a'/><sheet name='Firms' sheetId='2'"
                + " r:id='b'/></sheets></workbook>",
            "xl/_rels/workbook.xml.rels",
            "<Relationships><Relationship Id='a' Target='old.xml'/><Relationship Id='b'"
                + " Target='firms.xml'/></Relationships>",
            "xl/styles.xml",
            STYLES,
            "xl/sharedStrings.xml",
            "<sst"
                + MAIN
                + "><si><r><t>Ca</t></r><r><t>fé</t></r></si><si><t xml:space='preserve'>"
                + " =a_x000D_\n"
                + "b</t></si></sst>",
            "xl/old.xml",
            "<worksheet" + MAIN + "><sheetData/></worksheet>",
            "xl/firms.xml",
            "<worksheet" + MAIN + "><sheetData>" + rows + "</sheetData></worksheet>");
    try (var zip = new ZipOutputStream(Files.newOutputStream(pplx.root.resolve("in.xlsx")))) {
      zip.setLevel(1);
      for (var part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
      zip.putNextEntry(new ZipEntry("xl/media/padding"));
      for (int i = 0; i < paddingMebibytes; i++) {
        zip.write(new byte[1 << 20]);
      }
    }
  }

  /** The second row, each cell as its type and value, by a reader that shares no code with ours. */
  private List<String> readByOpenpyxl(String file) {
    var python = "/usr/bin/python3";
    var installed =
        new Child(pplx.builder(List.of("sh", "-c", python + " -c 'import openpyxl'")))
                .finish()
                .exitCode()
            == 0;
    assertTrue(installed || System.getenv("CI") == null, "needs python3-openpyxl");
    assumeTrue(installed, "needs python3-openpyxl");
    var script =
        "import json, openpyxl, sys; print(json.dumps([f'{c.data_type} {c.value}' for c in"
            + " openpyxl.load_workbook(sys.argv[1]).active[2]]))";
    return new Child(pplx.builder(List.of(python, "-c", script, file)))
        .finish()
        .ok()
        .json()
        .texts();
  }

  @Test
  void cellsGoIntoAQuestionAsTheyAreShown() throws IOException {
    workbook(TABLE, 0);
    var row =
        pplx.run(
                "batch",
                "in.xlsx",
                "{company} {code} {since} {share} {opens} {sales} {listed} {sum}")
            .ok()
            .says("header is in row 3")
            .out();
    assertEquals(List.of("Café 007 2020-03-14 12% 09:30:00 1234.5 true 0.3"), billed);
    assertTrue(
        row.startsWith(
            "{'company':'Café','code':'007','since':'2020-03-14','share':0.12,'opens':'09:30:00','sales':1234.5,'listed':true,'sum':0.3,'memo':' =a\\r\\nb','answer'"
                .replace('\'', '"')),
        row);
  }

  @Test
  void aDateBefore1900IsADate() throws IOException {
    workbook(
        "<row r='1'>" + text("since") + "</row><row r='2'><c r='A2' s='1'><v>-363</v></c></row>",
        0);
    pplx.run("batch", "in.xlsx", "{since}").ok();
    assertEquals(List.of("1899-01-01"), billed);
  }

  @Test
  void aWrittenWorkbookHasItsTypesAndNoFormula() throws IOException {
    workbook(TABLE, 0);
    api.next(
        Firms.saying(
            "{\"t\":\"=1+1\",\"t_sources\":[3],\"i\":5,\"long\":12345678901234567,\"b\":false,\"d\":\"2011-08-24\",\"old\":\"1865-05-12\"}"));
    pplx.run(
            "batch",
            "in.xlsx",
            "{company}",
            "--columns",
            "t, i:int, long:int, b:bool, d:date, old:date",
            "-o",
            "out.xlsx")
        .ok();
    var cells = readByOpenpyxl("out.xlsx");
    assertEquals(
        List.of(
            "s Café",
            "n 7",
            "d 2020-03-14 00:00:00",
            "n 0.12",
            "d 09:30:00",
            "n 1234.5",
            "b True",
            "n 0.3",
            "s  =a\r\nb",
            "s =1+1",
            "s " + Firms.FIRST,
            "n 5",
            "s 12345678901234567",
            "b False",
            "d 2011-08-24 00:00:00",
            "s 1865-05-12"),
        cells.subList(0, 21).stream().filter(cell -> !cell.equals("n None")).toList());
    assertEquals("n 0.00101", cells.get(23));
  }

  @Test
  void textStaysTextAndAnOverlongAnswerIsCutWithANote() {
    pplx.write("in.csv", "company,code\n=Acme,007\n");
    api.next(Firms.saying("[3]" + "x".repeat(40_000)));
    batch("-o", "out.xlsx").ok();
    var cells = readByOpenpyxl("out.xlsx");
    assertEquals(List.of("s =Acme", "s 007"), cells.subList(0, 2));
    assertEquals(2 + 32_767, cells.get(2).length());
    assertTrue(cells.get(4).contains("cut at Excel's limit"));
    pplx.write("in.csv", "company,memo\nAcme," + "x".repeat(40_000));
    batch("-o", "other.xlsx").expect(2).says("32,767");
  }

  @Test
  void aFormulaThatWasNeverCalculatedIsNotAsked() throws IOException {
    workbook("<row r='1'>" + text("question") + "</row><row r='2'><c><f>B2</f><v/></c></row>", 0);
    assertEquals(
        "=B2",
        pplx.run("batch", "in.xlsx")
            .expect(1)
            .says("saved without its value")
            .json()
            .get("question")
            .text());
    assertEquals(List.of(), billed);
  }

  @Test
  void aBombOrAnotherKindOfFileIsRefused() throws IOException {
    workbook(TABLE, 129);
    pplx.run("batch", "in.xlsx").expect(2).says("unpacks to over 128 MiB");
    workbook(TABLE + "<row r='10'><c><v>oops</v></c></row>", 0);
    pplx.run("batch", "in.xlsx", "{company}").expect(2).says("damaged");
    pplx.write("in.xlsx", Firms.table(1));
    pplx.run("batch", "in.xlsx").expect(2).says("not an xlsx workbook");
    assertEquals(List.of(), billed);
  }
}
