package tests.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import lib.host.Json;
import org.junit.jupiter.api.Test;
import tests.support.WithApi;

class SharedFilesTest extends WithApi {
  private Object willDeliver(String text, Json.Fields... files) {
    var output = new ArrayList<Object>();
    for (var file : files) {
      output.add(file.with("type", "share_file").with("call_id", "call_1"));
    }
    output.add(
        Map.of("type", "message", "content", List.of(Map.of("type", "output_text", "text", text))));
    var run = Map.of("id", "resp_1", "status", "completed", "model", "m", "output", output);
    api.fail("POST", 1, exchange -> exchange.reply(run));
    return run;
  }

  private void serve(String id, String content) {
    api.fail(
        "GET /v1/agent/resp_1/files/" + id + "/content",
        1,
        exchange -> exchange.reply(200, "text/csv", content.getBytes(UTF_8)));
  }

  private Path saved(String name) {
    return pplx.home().resolve("files/resp_1").resolve(name);
  }

  @Test
  void fileIsSavedAndItsPathStaysWithTheAnswer() throws IOException {
    willDeliver("See the table.", Json.with("file_id", "f1").with("filename", "table.csv"));
    serve("f1", "a,b\n");
    pplx.run("q").ok().prints("See the table.").says(saved("table.csv").toString());
    assertEquals("a,b\n", Files.readString(saved("table.csv")));
    pplx.run("history", "show", "resp_1").ok().says(saved("table.csv").toString());
  }

  @Test
  void namesCannotLeaveTheFolderOrReplaceEachOther() throws IOException {
    willDeliver(
        "",
        Json.with("file_id", "f1").with("filename", "../../settings.json"),
        Json.with("file_id", "f2").with("filename", "..\\.settings.json"),
        Json.with("file_id", "f3").with("filename", ".."));
    List.of("f1", "f2", "f3").forEach(id -> serve(id, id));
    pplx.run("q").ok();
    assertEquals("f1", Files.readString(saved("settings.json")));
    assertEquals("f2", Files.readString(saved("2-settings.json")));
    assertEquals("f3", Files.readString(saved("file")));
  }

  @Test
  void fileWithoutAnIdIsFoundInTheRunsList() throws IOException {
    willDeliver("Done.", Json.with("size_bytes", 1));
    var list = Map.of("object", "list", "data", List.of(Map.of("id", "f1", "filename", "a.csv")));
    api.fail("GET /v1/agent/resp_1/files", 1, exchange -> exchange.reply(list));
    serve("f1", "a");
    pplx.run("q").ok();
    assertEquals("a", Files.readString(saved("a.csv")));
  }

  @Test
  void showingTheAnswerFetchesOnlyTheFileThatFailed() throws IOException {
    var run =
        willDeliver(
            "Done.",
            Json.with("file_id", "f1").with("filename", "a.csv"),
            Json.with("file_id", "f2").with("filename", "b.csv"));
    serve("f1", "a");
    pplx.run("q").ok().says("b.csv, which could not be saved");
    Files.writeString(saved("a.csv"), "edited");
    // The stand-in does not know the run yet, which must not cost the saved answer.
    pplx.run("history", "show").ok().prints("Done.").says("b.csv, which could not be saved");
    serve("f2", "b");
    api.fail("GET /v1/agent/resp_1", 1, exchange -> exchange.reply(run));
    pplx.run("history", "show").ok().prints("Done.").says(saved("b.csv").toString());
    assertEquals("b", Files.readString(saved("b.csv")));
    assertEquals("edited", Files.readString(saved("a.csv")));
    int requests = api.requests().size();
    pplx.run("history", "show").ok().says(saved("b.csv").toString());
    assertEquals(requests, api.requests().size());
    assertEquals(1, api.posts().size());
  }

  @Test
  void fileThatCannotBeHadCostsANoteAndNotTheAnswer() {
    willDeliver(
        "Done.",
        Json.with("file_id", "gone").with("filename", "a.csv"),
        Json.with("filename", "b.csv").with("error", "disk full"));
    pplx.run("q")
        .ok()
        .prints("Done.")
        .says("a.csv, which could not be saved", "/files/gone/content", "b.csv disk full");
  }
}
