package tests.script;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tests.support.PlainJbang;
import tests.support.WithApi;

/** A plugin under the user's own JBang, whose versions differ in what they do to arguments. */
class PluginArgumentsTest extends WithApi {
  private void assertArrivesAsTyped() {
    pplx.write("words", "a file's words");
    pplx.write(
        "state/plugins/echo.java", "void main(String[] words) { IO.print(List.of(words)); }");
    var url = api.url();
    var words =
        List.of(
            "@words",
            "@@words",
            "@",
            "--",
            "--version",
            "%" + url,
            "a%{" + url + "}",
            "a%%{b:c}",
            "%%%{b:c}");
    var command = Stream.concat(Stream.of("echo"), words.stream()).toArray(String[]::new);
    assertEquals(words.toString(), pplx.start(command).finish().ok().out());
    assertEquals(List.of(), api.requests());
  }

  @Test
  void argumentsArriveAsTypedWhenJbangExpandsFiles() {
    new PlainJbang(pplx);
    assertArrivesAsTyped();
  }

  @Test
  void argumentsArriveAsTypedWhenJbangDoesNot() {
    PlainJbang.thatLeavesAtAlone(pplx);
    assertArrivesAsTyped();
  }
}
