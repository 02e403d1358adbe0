package tests.batch;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import lib.host.Json;
import org.junit.jupiter.api.BeforeEach;
import tests.api.Script;
import tests.support.Result;
import tests.support.WithApi;

/** A test of {@code pplx batch}, whose stand-in keeps the bill. */
abstract class WithBatch extends WithApi {
  /** The question of each run that the stand-in started. */
  final List<String> billed = new CopyOnWriteArrayList<>();

  /** May change the usual answer to a question. */
  volatile BiFunction<String, Script, Script> play = (_, usual) -> usual;

  @BeforeEach
  void answerAboutFirms() {
    api.otherwise =
        request -> {
          var script = play.apply(Firms.question(request), Firms.answer(request));
          billed.add(Firms.question(request));
          return script;
        };
  }

  /** The command that asks for the bare name of each company in {@code in.csv}. */
  static String[] command(String... options) {
    var words = new ArrayList<>(List.of("batch", "in.csv", "{company}"));
    words.addAll(List.of(options));
    return words.toArray(String[]::new);
  }

  Result batch(String... options) {
    return pplx.run(command(options));
  }

  String read(String name) {
    try {
      return Files.readString(pplx.root.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<Json> rows(String jsonLines) {
    return jsonLines.lines().map(Json::parse).toList();
  }

  /** One key of each row, as text; empty for null. */
  static List<String> column(String jsonLines, String key) {
    return rows(jsonLines).stream()
        .map(row -> row.get(key).isPresent() ? row.get(key).value().toString() : "")
        .toList();
  }

  List<String> billedInOrder() {
    return billed.stream().sorted().toList();
  }
}
