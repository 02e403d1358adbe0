package tests.render;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.impl.PlaywrightImpl;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.Media;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import lib.core.Citation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tests.support.Needs;

/** The HTML report in Chromium, which is kept offline. */
class ReportPageTest {
  @Test
  void fitsAPhoneFollowsDarkModePrintsLightAndLoadsAndRunsNothing(@TempDir Path folder)
      throws Exception {
    var wide =
        "\n\n|"
            + " column |".repeat(20)
            + "\n|"
            + "---|".repeat(20)
            + "\n\n```\n"
            + "code ".repeat(60)
            + "\n```";
    var hostile = String.join(" ", ThreadReportTest.HOSTILE);
    var source = new Citation(1, hostile, "https://example.org/" + "long".repeat(60));
    var file =
        Files.writeString(
            folder.resolve("r.html"),
            ThreadReportTest.report(hostile, hostile + ".[1]" + wide, source).html());
    var options =
        new Playwright.CreateOptions()
            .setEnv(
                Map.of(
                    "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD",
                    "1",
                    "PLAYWRIGHT_NODEJS_PATH",
                    Needs.program("node").toString()));
    try (var playwright = start(options);
        var browser =
            playwright
                .chromium()
                .launch(
                    new BrowserType.LaunchOptions()
                        .setExecutablePath(
                            Needs.program("chromium", "chromium-browser", "google-chrome")))) {
      var page = browser.newPage();
      page.context().setOffline(true);
      var requests = new ArrayList<String>();
      page.onRequest(request -> requests.add(request.url()));
      page.setViewportSize(360, 700);
      page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
      page.navigate(file.toUri().toString());
      assertEquals(List.of(file.toUri().toString()), requests);
      assertNull(page.evaluate("window.ran"));
      assertEquals(360, page.evaluate("document.documentElement.scrollWidth"));
      var paper = "getComputedStyle(document.body).backgroundColor";
      assertEquals("rgb(22, 28, 30)", page.evaluate(paper));
      page.emulateMedia(new Page.EmulateMediaOptions().setMedia(Media.PRINT));
      assertEquals("rgb(255, 255, 255)", page.evaluate(paper));
    }
  }

  /** The web backend points a property of the whole JVM at its own driver, under this lock. */
  private static Playwright start(Playwright.CreateOptions options) throws ClassNotFoundException {
    synchronized (Class.forName("lib.web.BrowserLaunch")) {
      System.clearProperty("playwright.cli.dir");
      return PlaywrightImpl.createImpl(options, true);
    }
  }
}
