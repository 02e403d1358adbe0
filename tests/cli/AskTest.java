package tests.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.InputStream;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import lib.host.Host;
import lib.host.Json;
import lib.host.Terminal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tests.api.Script;
import tests.support.Result;
import tests.support.WithApi;

/** A question on the API: what is sent, and what is shown. */
class AskTest extends WithApi {
  @Test
  void pipeGetsMarkdownAndTheCitedSources() {
    var result = pplx.run("what", "is", "MCP?").ok().says("api · openai/gpt-6-luna · $0.00101");
    assertEquals(
        "MCP is a protocol.[1] It has tools.[2]\n\n"
            + "Sources:\n"
            + "[1] Title a https://example.org/a\n"
            + "[2] Title b https://example.org/b\n",
        result.out());
    assertEquals(
        "{\"effort\":\"fast\",\"input\":\"what is MCP?\",\"stream\":true}", Json.write(api.sent()));
    assertEquals(
        new Result(0, "MCP is a protocol.[1] It has tools.[2]\n", ""), pplx.run("api", "-q", "q"));
  }

  @Test
  void jsonListsEverySource() {
    var json = pplx.run("q", "--json").ok().json();
    assertEquals(
        List.of("answer", "citations", "mode", "model", "backend", "id", "cost_usd", "notes"),
        List.copyOf(json.fields().keySet()));
    assertEquals(
        "{\"index\":3,\"title\":\"Title c\",\"url\":\"https://example.org/c\","
            + "\"snippet\":\"A snippet.\",\"date\":\"2026-10-01\"}",
        Json.write(json.get("citations").items().getLast()));
    api.next(Script.standard().with(script -> script.ending.put("usage", null)));
    assertFalse(pplx.run("q", "--json").ok().out().contains("cost_usd"));
  }

  private static Script tangled() {
    return new Script("東京 😀[web:11] b[web:21] c[web:1] d[web:0] e[2]\n```\na[1] a[11]\n```\n")
        .with(script -> {
          script.searches.add(List.of(Script.result(11, "https://example.org/x")));
          script.searches.add(
              List.of(
                  Script.result(21, "https://example.org/y"),
                  Script.result(22, "https://example.org/z")));
          script.searches.add(List.of(Script.result(1, "https://example.org/y")));
        });
  }

  @Test
  void markersFollowIdsAndCodeIsUntouched() {
    api.next(tangled());
    var result = pplx.run("q").ok().says("no source for [2], [0]");
    assertEquals(
        "東京 😀[11] b[21] c[1] d[0] e[2]\n"
            + "```\n"
            + "a[1] a[11]\n"
            + "```\n\n"
            + "Sources:\n"
            + "[1][21] Title y https://example.org/y\n"
            + "[11] Title x https://example.org/x\n",
        result.out());
  }

  @Test
  void splitMarkersAndCharactersChangeNothing() {
    api.next(tangled().with(script -> script.deltaChars = 1000));
    api.next(
        tangled()
            .with(script -> {
              script.deltaChars = 1;
              script.chunkBytes = 1;
            }));
    assertEquals(pplx.run("q").ok().out(), pplx.run("q").ok().out());
  }

  @Test
  void providersModelStillSearches() {
    var json = pplx.run("--model", "anthropic/claude-opus-5-5", "--json", "q").ok().json();
    assertEquals(3, json.get("citations").items().size());
    assertEquals("anthropic/claude-opus-5-5", json.get("model").text());
    api.next(new Script("Plain.").with(script -> script.ending.put("model", "perplexity/sonar")));
    pplx.run("--model", "anthropic/claude-opus-5-5", "q")
        .ok()
        .says("perplexity/sonar answered instead", "no sources");
  }

  @Test
  void finalTextWinsOverTheStream() {
    api.next(Script.standard().with(script -> script.streamed = "MCP is"));
    assertEquals(Script.standard().text + "\n", pplx.run("-q", "q").ok().out());
    api.next(Script.standard().with(script -> script.streamed = "Something else"));
    pplx.run("-q", "q").ok().prints(Script.standard().text).says("printed again");
  }

  @ParameterizedTest
  @CsvSource({
    "--mode=reason,low,reason,false",
    "--mode=RESEARCH,high,research,true",
    "--model=sonar-pro,fast,search,false",
    "--model=Sonar-Reasoning,low,reason,false",
    "--model=sonar-deep-research,high,research,true",
    "--model=medium@latest,medium@latest,reason,true"
  })
  void modesAndAliasesAreLevels(String option, String effort, String mode, boolean background) {
    assertEquals(mode, pplx.run(option, "--json", "q").ok().json().get("mode").text());
    assertEquals(effort, api.sent().get("effort").text());
    assertEquals(background, api.sent().get("background").isTrue());
  }

  @Test
  void guidanceAndFiltersTravelApart() {
    pplx.run(
            "--system",
            "Be brief",
            "--max-tokens",
            "99",
            "--exclude-domain",
            "https://example.com/",
            "--date-from",
            "2026-03-01",
            "--country",
            "gb",
            "q")
        .ok();
    assertEquals(
        Json.parse(
            """
            {"effort": "fast", "input": [{"role": "system", "content": "Be brief"}, {"role": "user", "content": "q"}],
             "tools": [{"type": "web_search", "user_location": {"country": "GB"},
               "filters": {"search_domain_filter": ["-example.com"], "search_after_date_filter": "03/01/2026"}}],
             "max_output_tokens": 99, "stream": true}\
            """),
        api.sent());
  }

  @Test
  void sourcesWithoutWebAreSitesWithANote() {
    assertFalse(pplx.run("--sources", "web,academic", "q").ok().err().contains("note"));
    assertFalse(api.sent().get("tools").isPresent());
    pplx.run("--sources", "Academic,finance,social", "q")
        .ok()
        .says("note: The API has no academic, finance, social source");
    assertTrue(Json.write(api.sent()).contains("arxiv.org"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--mode council q|no council mode",
        "--mode nope q|Unknown mode",
        "--mode research --model fast q|is a search level",
        "--sources news q|Unknown source",
        "--sources academic --domain a.org q|sources or the domains",
        "--recency 2w q|Unknown recency",
        "--recency 1d --date-to 2026-01-01 q|combined with dates",
        "--date-from 2026-02-30 q|is not a date",
        "--date-from 2026-02-02 --date-to 2026-02-01 q|is after the last",
        "--domain a.org --exclude-domain b.org q|both allowed and excluded",
        "--domain a.org,b.org q|is not a domain",
        "--country XX q|Unknown country",
        "--max-tokens 5 q|at least 16",
        "--max-tokens many q|is not an int",
        "--backend nope q|Unknown backend",
        "--fallback nope q|Unknown backend",
        "--backend api --fallback api q|same as the first",
        "api --backend web q|always uses the API",
        "ui --backend api q|cannot use the api",
        "--nope q|Unknown option",
        "--timeout -1 q|cannot be negative",
        "-c q|no earlier answer",
        "--thread nope q|No saved run",
        "--thread ../x q|not a run id",
        "-f missing.txt q|no such file",
        "review -|standard input is empty"
      })
  void misuseSendsNothing(String line, String cause) {
    assertEquals(2, pplx.run(line.split(" ")).expect(2).says(cause).err().lines().count());
    assertEquals(
        2,
        Json.parse(pplx.run(("--json-errors " + line).split(" ")).err())
            .get("error")
            .get("code")
            .number(0));
    assertEquals(List.of(), api.requests());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "search web q|pplx search \"q\"",
        "search web|search -- web",
        "histroy|pplx -- histroy",
        "statue --json|pplx status",
        "Status|pplx status",
        "histroy show x|pplx history",
        "serach --max-results 5 q|pplx search",
        "api modles|pplx api models",
        "history of rome|pplx \"history of rome\"",
        "research quantum computing|quote it whole",
        "ask what is it|quote it whole",
        "help me write|quote it whole",
        "content fetch x|another program"
      })
  void slipIsNeverPaidFor(String line, String advice) {
    pplx.run(line.split(" ")).expect(2).says(advice);
    assertEquals(List.of(), api.requests());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "entropy|entropy",
        "what|what",
        "chart -q|chart",
        "watch|watch",
        "-- statue|statue",
        "statue of liberty|statue of liberty",
        "-- history of -q rome|history of -q rome",
        "--model fast api why|why",
        "@notes|@notes"
      })
  void otherWordsAsk(String line, String question) {
    pplx.run(line.split(" ")).ok();
    assertEquals(question, api.sent().get("input").text());
  }

  @Test
  void stdinIsTheQuestionOrPartOfIt() {
    pplx.pipe("\uFEFFtwo\r\nlines\r\n").ok();
    assertEquals("two\nlines", api.sent().get("input").text());
    pplx.pipe("a diff", "review this", "-").ok();
    assertEquals("review this\n\na diff", api.sent().get("input").text());
  }

  @Test
  void endlessInputIsRefused() {
    var endless =
        new InputStream() {
          @Override
          public int read() {
            return 'y';
          }
        };
    pplx.pipe(endless).expect(2).says("8 MiB");
    pplx.run("ask", "--messages", "/dev/zero").expect(2).says("8 MiB");
    pplx.run("-f", "/dev/zero", "q").expect(2).says("50 MiB");
  }

  @Test
  void escapeCodesAreNotPassedOn() {
    var attack = "\033]0;x\007\033[2J\u009b2J\r\b&#27;[2J";
    api.otherwise =
        _ ->
            new Script(
                    "a" + attack + "[1] [x](https://example.org/&#27;)",
                    "https://example.org/" + attack)
                .with(script -> script.ending.put("model", attack));
    for (var terminal : List.<Terminal>of(Terminal.NONE, _ -> true)) {
      pplx.terminal = terminal;
      for (var line : List.of("q", "q --json", "ask q", "search --text " + attack, "history")) {
        var result = pplx.run(line.split(" ")).ok();
        var theirs =
            (result.out() + result.err())
                .replaceAll(
                    "\033\\[[\\d;]*m|\033\\[\\?7[lh]|\r"
                        + "?\033\\[\\d*[ABK]|\033\\[J|\033]8;;[!-~]*\033\\\\",
                    "");
        assertTrue(theirs.chars().noneMatch(c -> c != '\n' && Character.isISOControl(c)), theirs);
      }
    }
  }

  @Test
  void filesAreAttachedByKind() {
    pplx.write("Main.java", "\uFEFFclass Main {}");
    pplx.write("photo.GIF", "GIF89a");
    pplx.write("paper.pdf", "%PDF-1.7");
    pplx.run("-f", "Main.java", "-f", "photo.GIF", "--file", "paper.pdf", "compare").ok();
    var parts = api.sent().get("input").items().getFirst().get("content").items();
    assertEquals(
        "class Main {}",
        new String(Base64.getDecoder().decode(parts.get(1).get("file_data").text()), UTF_8));
    assertEquals("data:image/gif;base64,R0lGODlh", parts.get(2).get("image_url").text());
    assertEquals("paper.pdf", parts.get(3).get("filename").text());
    pplx.run(
            Stream.concat(Stream.of("q"), Stream.generate(() -> "-f=paper.pdf").limit(31))
                .toArray(String[]::new))
        .expect(2)
        .says("30 files");
  }

  @Test
  void schemaGivesJsonWithoutMarkers() {
    pplx.write("schema.json", "\uFEFF{\"type\": \"object\",\r\n \"properties\": {}}");
    api.next(
        new Script(
            "```json\n"
                + "{\"name\": \"JDK 25 [web:1][web:2]\", \"list\": [1], \"code\": \"`a[1]`\"}\n"
                + "```[1]",
            "https://example.org/a"));
    assertEquals(
        "{\"name\":\"JDK 25\",\"list\":[1],\"code\":\"`a[1]`\"}\n",
        pplx.run("--schema", "schema.json", "q").ok().out());
    api.next(new Script("{\"name\": \"cut"));
    pplx.run("--schema", "schema.json", "q").expect(1).prints("cut").says("not the JSON");
    pplx.write("array.json", "{\"type\": \"array\"}");
    pplx.run("--schema", "array.json", "q").expect(2).says("object");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"-qf history", "-cqf history", "-qfhistory", "-q -f history", "--file=history"})
  void optionsValueIsNeverTakenForACommand(String flags) {
    pplx.write("history", "the file");
    pplx.run("earlier").ok();
    pplx.run((flags + " what").split(" ")).ok().prints("MCP is");
    assertTrue(Json.write(api.sent()).contains("history.txt"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'$ref': '#/$defs/Part'",
        "'allOf': [{'$ref': '#/$defs/Part'}]",
        "'$ref': '#/$defs/a~1b%20c'"
      })
  void schemaWhoseRootOnlyRefersToAnObjectIsSentWithThatAsItsRoot(String root) {
    var part =
        "{'type': 'object', 'properties': {'parts': {'type': 'array', 'items': {'$ref':"
            + " '#/$defs/Part'}}}}";
    var definitions = "'$defs': {'Part': " + part + ", 'a/b c': {'$ref': '#/$defs/Part'}}";
    pplx.write("schema.json", ("{" + definitions + ", " + root + "}").replace('\'', '"'));
    api.next(new Script("{}"));
    pplx.run("--schema", "schema.json", "q").ok();
    assertEquals(
        Json.parse(("{" + definitions + ", " + part.substring(1)).replace('\'', '"')),
        api.sent().get("response_format").get("json_schema").get("schema"));
    pplx.write(
        "loop.json", "{\"$defs\": {\"A\": {\"$ref\": \"#/$defs/A\"}}, \"$ref\": \"#/$defs/A\"}");
    pplx.run("--schema", "loop.json", "q").expect(2).says("does not describe an object");
  }

  @Test
  void tellsAboutTheBackend() {
    pplx.run("status").ok().prints("backend: api\nmode: search\nmodel: fast\n");
    assertEquals("api", pplx.run("--json", "sources").ok().json().get("backend").text());
    pplx.run("api", "models").ok().prints("xhigh", "sonar-pro", "openai/gpt-6-luna");
    pplx.run("version").ok().prints("pplx version " + Host.VERSION);
    pplx.env.remove("PERPLEXITY_API_KEY");
    pplx.run("q").expect(2).says("\"pplx login\"", "pplx login --api", "PERPLEXITY_API_KEY");
    pplx.run("api", "models").ok().prints("xhigh").says("needs PERPLEXITY_API_KEY");
  }
}
