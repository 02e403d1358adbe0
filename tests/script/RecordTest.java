package tests.script;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.net.URI;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import lib.client.Route;
import lib.core.Answer;
import lib.core.Failure;
import lib.core.Question;
import lib.host.Json;
import lib.script.Pplx;
import org.junit.jupiter.api.Test;
import tests.api.Script;
import tests.support.WithApi;

/** {@code ask(question, MyRecord.class)}. */
class RecordTest extends WithApi {
  private enum Stage {
    EARLY,
    LISTED
  }

  private record Person(String name, Optional<LocalDate> born) {}

  private record Company(
      List<Person> founders,
      int staff,
      long revenue,
      double growth,
      BigDecimal price,
      boolean profitable,
      Stage stage,
      URI site,
      Answer answer) {}

  private record Count(int value) {
    Count {
      if (value < 0) {
        throw new IllegalArgumentException("negative");
      }
    }
  }

  private record Tree(List<Tree> children) {}

  private record Odd(Map<String, String> entries) {}

  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  private Pplx script() {
    return new Pplx(
        pplx.host(InputStream.nullInputStream(), OutputStream.nullOutputStream(), err),
        Route.DEFAULT);
  }

  private <R extends Record> R fill(Class<R> type, String answer) {
    api.next(new Script(answer, "https://example.org/a"));
    try (var script = script()) {
      return script.ask("who?", type);
    }
  }

  @Test
  void everyKindOfComponentIsAskedForAndFilled() {
    var company =
        fill(
            Company.class,
            """
            {"founders": [{"name": "Zoë[web:1]", "born": "1980-02-29"}, {"name": "B", "born": null}],
             "staff": 12.0, "revenue": 9007199254740993, "growth": 1, "price": 0.10,
             "profitable": false, "stage": "LISTED", "site": "https://example.org/"}
            """);
    var founders =
        List.of(
            new Person("Zoë", Optional.of(LocalDate.of(1980, 2, 29))),
            new Person("B", Optional.empty()));
    assertEquals(
        new Company(
            founders,
            12,
            9007199254740993L,
            1,
            new BigDecimal("0.10"),
            false,
            Stage.LISTED,
            URI.create("https://example.org/"),
            company.answer()),
        company);
    assertEquals("https://example.org/a", company.answer().citations().getFirst().url());

    var schema = api.sent().get("response_format").get("json_schema").get("schema");
    assertEquals(
        List.of("founders", "staff", "revenue", "growth", "price", "profitable", "stage", "site"),
        schema.get("required").texts());
    var parts = schema.get("properties");
    assertEquals("integer", parts.get("staff").get("type").text());
    assertEquals(List.of("EARLY", "LISTED"), parts.get("stage").get("enum").texts());
    var born = parts.get("founders").get("items").get("properties").get("born");
    assertTrue(Json.write(born).contains("{\"type\":\"null\"}"));
  }

  @Test
  void valueThatDoesNotFitIsAnErrorAndTheAnswerIsKept() {
    Map.of(
            "{\"value\": 1.5}", "Count.value: it cannot hold 1.5",
            "{\"value\": 3000000000}", "cannot hold 3000000000",
            "{\"value\": 1e999999999}", "cannot hold",
            "{\"value\": \"many\"}", "\"many\" is not of the type integer",
            "{\"value\": null}", "missing",
            "{\"other\": 1}", "missing",
            "{\"value\": -1}", "negative",
            "I could not say.", "JSON")
        .forEach((answer, why) -> {
          var failure = assertThrows(Failure.class, () -> fill(Count.class, answer));
          assertTrue(failure.getMessage().contains(why), failure::getMessage);
          pplx.run("history", "show", failure.hint().replaceAll(".* ", "")).ok();
        });
  }

  @Test
  void notesAreShownWhenTheRecordCannotHoldThem() {
    api.next(new Script("{\"value\": 1}"));
    try (var script = script()) {
      assertEquals(new Count(1), script.ask("how many?", Count.class));
    }
    assertTrue(err.toString().startsWith("note: "), err::toString);
  }

  @Test
  void recordThatCannotBeFilledIsRefusedUnpaid() {
    try (var script = script()) {
      assertTrue(
          assertThrows(Failure.class, () -> script.ask("q", Tree.class))
              .getMessage()
              .contains("holds itself"));
      assertTrue(
          assertThrows(Failure.class, () -> script.ask("q", Odd.class))
              .getMessage()
              .contains("Odd.entries"));
      var twice = Question.builder("q").schema("{}").build();
      assertThrows(Failure.class, () -> script.ask(twice, Count.class));
    }
    assertEquals(List.of(), api.posts());
  }
}
