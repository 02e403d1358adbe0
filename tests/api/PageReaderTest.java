package tests.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.IntStream;
import lib.api.ApiOptions;
import lib.api.ApiPages;
import lib.core.Failure;
import lib.core.PageReader.Page;
import lib.core.PageReader.PageRequest;
import lib.core.PageReader.Reading;
import lib.core.StopSignal;
import org.junit.jupiter.api.Test;
import tests.support.WithApi;

/** Reading pages through {@code /v1/context}. */
class PageReaderTest extends WithApi {
  private static final String A = "https://example.org/a";
  private static final String B = "https://example.org/b";

  private Reading read(List<String> urls, String query) {
    return new ApiPages(pplx.host(), ApiOptions.DEFAULT)
        .read(new PageRequest(urls, query), new StopSignal());
  }

  private List<String> site(int size) {
    var urls = IntStream.range(0, size).mapToObj(i -> "https://example.org/" + i).toList();
    urls.forEach(url -> api.pages.add(url, null, null, "Text of " + url));
    return urls;
  }

  @Test
  void pageThatFailsIsNamedAndSpoilsNoOther() {
    api.pages.add(A, "Title", "2026-01-31", "# Text");
    api.pages.fail(B, "bot_challenge");
    var reading = read(List.of(B, A, "file:///etc/hosts", "https://example.org/gone", A), null);
    var whole = new Page(A, "ok", "", "Title", "2026-01-31", "# Text");
    assertEquals(
        List.of(
            Page.unread(B, "bot_challenge", "bot challenge"),
            whole,
            Page.unread("file:///etc/hosts", "invalid_url", "not an http or https address"),
            Page.unread("https://example.org/gone", "crawl_failed", "Not found (HTTP 404)"),
            whole),
        reading.pages());
    assertEquals(0.001, reading.costUsd());
    assertEquals(List.of(B, A, "https://example.org/gone"), api.sent().get("urls").texts());
  }

  @Test
  void queryGivesOnlyThePassagesAboutIt() {
    api.pages.add(A, null, null, "Cats purr.\n\nDogs bark.");
    api.pages.add(B, null, null, "Fish swim.");
    var pages = read(List.of(A, B), "dogs").pages();
    assertEquals(List.of("Dogs bark.", ""), pages.stream().map(Page::text).toList());
    assertTrue(pages.stream().allMatch(Page::isRead));
  }

  @Test
  void manyUrlsGoInSeveralRequests() {
    var urls = site(120);
    var reading = read(urls, null);
    assertEquals(
        urls.stream().map(url -> "Text of " + url).toList(),
        reading.pages().stream().map(Page::text).toList());
    assertEquals(3, api.posts().size());
    assertEquals(0.12, reading.costUsd(), 1e-9);
  }

  @Test
  void tierThatAllowsFewerUrlsGetsSmallerRequests() {
    api.pages.maxUrls = 10;
    var reading = read(site(30), null);
    assertEquals(30, reading.pages().stream().filter(Page::isRead).count());
    assertEquals(0.03, reading.costUsd(), 1e-9);
  }

  @Test
  void pagesThatWerePaidForOutliveALaterFailure() {
    api.fail("POST", 1, exchange -> exchange.reply(api.pages.read(exchange.json())));
    api.fail("POST", 1, Exchange::hangUp);
    var reading = read(site(120), null);
    assertEquals(50, reading.pages().stream().filter(Page::isRead).count());
    assertEquals(Page.NOT_FETCHED, reading.pages().getLast().status());
    assertEquals(2, api.posts().size());
    assertEquals(0.1, reading.costUsd(), 1e-9);
  }

  @Test
  void badRequestsAreRefusedBeforeAnythingIsSent() {
    assertThrows(Failure.class, () -> read(List.of(), null));
    assertThrows(Failure.class, () -> read(List.of(A), " "));
    assertThrows(Failure.class, () -> read(List.of(A), "x".repeat(1025)));
    assertThrows(Failure.class, () -> read(site(1001), null));
    assertEquals(List.of(), api.requests());
  }
}
