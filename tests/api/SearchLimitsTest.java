package tests.api;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tests.support.Result;
import tests.support.WithApi;

/** The limits of {@code /search}, which are not those of a question. */
class SearchLimitsTest extends WithApi {
  private Result run(String command, Stream<String> flags) {
    return pplx.run(Stream.concat(Stream.of(command, "q"), flags).toArray(String[]::new));
  }

  private static Stream<String> domains(String flag, int count) {
    return IntStream.range(0, count).mapToObj(i -> flag + "=site" + i + ".example.org");
  }

  private static Stream<String> languages(int count) {
    return Stream.of(Locale.getISOLanguages()).limit(count).map(code -> "--language=" + code);
  }

  @Test
  void queryIsLimitedInBytes() {
    pplx.run("search", "東".repeat(4000)).expect(2).says("8,192 bytes");
    pplx.run("search", "x".repeat(8193)).expect(2).says("8,192 bytes");
    assertEquals(List.of(), api.requests());
    pplx.run("search", "😀".repeat(2048)).ok();
  }

  @Test
  void searchTakesTwoHundredDomainsAndTwentyLanguages() {
    run("search", domains("--domain", 201)).expect(2).says("200 domains");
    run("search", languages(21)).expect(2).says("20 languages");
    assertEquals(List.of(), api.requests());
    run("search", Stream.concat(domains("--exclude-domain", 200), languages(20))).ok();
    assertEquals(200, api.sent().get("search_domain_filter").items().size());
    assertEquals(20, api.sent().get("search_language_filter").items().size());
  }

  @Test
  void questionTakesTwentyDomains() {
    run("--backend=api", domains("--domain", 21)).expect(2).says("20 domains");
    run("--backend=api", domains("--exclude-domain", 21)).expect(2).says("20 domains");
    assertEquals(List.of(), api.requests());
    run("--backend=api", domains("--domain", 20)).ok();
  }
}
