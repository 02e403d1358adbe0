package tests.setup;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import lib.host.ApiKey;
import org.junit.jupiter.api.Test;
import tests.api.Script;
import tests.api.StandInApi;
import tests.support.WithApi;

class DoctorTest extends WithApi {
  @Test
  void readyDefaultPassesAndSpendsNothing() {
    pplx.start("doctor")
        .finish()
        .ok()
        .prints("key: accepted", "proxy: none", "pplx login", "untested  answer", "api is ready");
    assertEquals(List.of(), api.posts());
  }

  @Test
  void refusedKeyFailsWithItsFixAndIsNotAskedLive() {
    pplx.env.put(ApiKey.VARIABLE, "pplx-wrong-key-0123456789");
    var result = pplx.run("doctor", "--live").expect(2).prints("FAILED    key", "fix: ");
    assertFalse(result.says("api, is not ready").toString().contains("pplx-wrong-key"));
    assertEquals(List.of(), api.posts());
  }

  @Test
  void onlyTheDefaultBackendDecides() {
    pplx.run("config", "set", "backend", "web").ok();
    pplx.run("doctor").expect(2).says("web, is not ready");
    pplx.write("state/settings.json", "{");
    pplx.run("doctor").expect(2).prints("FAILED    settings");
  }

  @Test
  void liveReportIsSafeToPaste() {
    api.next(new Script("Private words.[1]", "https://example.org/a"));
    var report = pplx.run("doctor", "--live", "--json").ok().prints("1 sources from", "$0.001");
    assertTrue(report.json().get("ready").isTrue());
    assertEquals(1, api.posts().size());
    for (var secret : List.of(StandInApi.KEY, pplx.root.toString(), "Private words")) {
      assertFalse(report.toString().contains(secret), secret);
    }
    pplx.run("-c", "and?").expect(2).says("no earlier answer");
  }

  @Test
  void failedLiveQuestionFailsTheDoctor() {
    api.next(new Script(""));
    pplx.run("doctor", "--live").expect(2).prints("FAILED    answer");
  }
}
