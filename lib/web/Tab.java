package lib.web;

import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.PlaywrightException;
import com.microsoft.playwright.Response;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.TimeoutError;
import com.microsoft.playwright.options.Cookie;
import com.microsoft.playwright.options.WaitUntilState;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lib.core.Failure;
import org.jspecify.annotations.Nullable;

/** One of our tabs. Only {@link #isGone} and {@link #awaitNews} may be called off its thread. */
final class Tab {
  /** As a place: any page of the site. */
  static final String ANYWHERE = "*";

  /** Matched exactly, since the address to reconnect starts the same way. */
  private static final Pattern ASK = Pattern.compile(Site.ASK + "(\\?|$)");

  private final BrowserLink link;
  private final Page page;
  private final String base;
  private final Map<String, PageReply> replies = new HashMap<>();
  private final Semaphore news = new Semaphore(0);
  private volatile boolean gone;
  private @Nullable Gate gate;
  private String place = "";
  private boolean challenged;

  Tab(BrowserLink link, String base) {
    this.link = link;
    this.base = base;
    page = link.newPage();
    page.onClose(_ -> gone = true);
    page.onCrash(_ -> gone = true);
    page.exposeBinding(
        PageScript.REPORT,
        (source, args) ->
            source.frame().equals(page.mainFrame()) && args.length == 3
                ? receive(String.valueOf(args[0]), String.valueOf(args[1]), String.valueOf(args[2]))
                : "");
    page.addInitScript(PageScript.source(base));
  }

  /** A place is the unused home page, or the id of the turn that the tab has just shown. */
  boolean shows(String wanted) {
    return !place.isEmpty() && (wanted.equals(ANYWHERE) || wanted.equals(place));
  }

  void nowShows(String shown) {
    place = shown;
  }

  boolean isGone() {
    return gone;
  }

  /** Returns when the page reports something, and in any case soon. */
  void awaitNews() {
    try {
      if (news.tryAcquire(25, TimeUnit.MILLISECONDS)) {
        news.drainPermits();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.interrupted();
    }
  }

  /** Returns as soon as the site replies, so that other tabs need not wait for the page to load. */
  void load(String path) {
    place = "";
    removeGate();
    Response response;
    try {
      response =
          page.navigate(
              base + path, new Page.NavigateOptions().setWaitUntil(WaitUntilState.COMMIT));
    } catch (PlaywrightException e) {
      Matcher code = Pattern.compile("net::\\w+").matcher(String.valueOf(e.getMessage()));
      if (!(e instanceof TimeoutError) && !code.find()) {
        throw e;
      }
      throw unreachable(e instanceof TimeoutError ? "no reply in time" : code.group()).causedBy(e);
    }
    int status = response == null ? 200 : response.status();
    Map<String, String> headers = response == null ? Map.of() : response.headers();
    boolean barred = status == 403 && headers.getOrDefault("content-type", "").contains("html");
    challenged =
        "challenge".equals(headers.get(Site.CHALLENGE_HEADER))
            || (barred && path.equals(Site.HOME));
    if (!challenged && (status == 404 || status == 400) && !path.equals(Site.HOME)) {
      throw SiteRefusals.threadGone();
    }
    // For a thread, only the page shows whether a 403 is a challenge.
    if (!challenged && status >= 400 && status != 403) {
      throw unreachable("HTTP " + status);
    }
    place = path.equals(Site.HOME) ? Site.HOME : ANYWHERE;
  }

  private Failure unreachable(String why) {
    return Failure.network(
        "Cannot reach " + base + " (" + why + ").", "Check your connection, and try again.");
  }

  /** What the page shows, as the page script names it. A check's page need have no mark of one. */
  String state() {
    String state = run("state");
    return challenged && state.equals("barred") ? "challenge" : state;
  }

  /** Calls a function of the page script. Empty while the page is being replaced. */
  String run(String... functionAndArguments) {
    try {
      return String.valueOf(page.evaluate(PageScript.CALL, List.of(functionAndArguments)));
    } catch (PlaywrightException e) {
      if (String.valueOf(e.getMessage()).contains("context was destroyed")) {
        return "";
      }
      throw e;
    }
  }

  /**
   * For a page that has not named its account yet: the cookies do, but scripts may not see them.
   */
  void useAccountOfCookies() {
    // Playwright leaves out secure cookies for a plain address, even on loopback.
    List<Cookie> cookies = page.context().cookies(base.replaceFirst("^http:", "https:"));
    Stream.concat(
            cookies.stream().filter(c -> c.name.endsWith(Site.ACCOUNT_KEY)).map(c -> c.value),
            cookies.stream()
                .filter(c -> c.name.contains(Site.SESSION_COOKIE))
                .map(c -> c.name.substring(c.name.lastIndexOf('.') + 1)))
        .filter(id -> id.matches(Site.ACCOUNT_ID))
        .findFirst()
        .ifPresent(id -> run("useAccount", id));
  }

  /** A GET, or a POST if the body is not empty. */
  PageReply request(String path, String body) {
    PageReply reply = expect();
    if (run("request", reply.id, path, body).isEmpty()) {
      receive("end", reply.id, "");
    }
    return reply;
  }

  /** Sends the page's questions through the gate, and returns the reply to the first. */
  PageReply guard(Gate next) {
    place = ANYWHERE;
    if (gate == null) {
      page.route(ASK, this::inspect);
    }
    gate = next;
    PageReply reply = expect();
    run("arm", reply.id);
    return reply;
  }

  void attach(List<Path> files) {
    try {
      link.attach(page, files);
    } catch (TimeoutError e) {
      throw Failure.failed("Perplexity's page has no place for files.", SiteRefusals.SITE_CHANGED);
    }
  }

  /** In one piece: key by key, a new line would submit. After other text, Lexical loses lines. */
  void replaceText(String text, boolean filled) {
    if (filled) {
      press("ControlOrMeta+a");
    }
    page.keyboard().insertText(text);
  }

  void press(String key) {
    page.keyboard().press(key);
  }

  /** Leaves a page in an unknown state, so that it can neither retry nor keep a draft. */
  void clear() {
    place = "";
    try {
      run("arm", "");
      page.navigate("about:blank", new Page.NavigateOptions().setWaitUntil(WaitUntilState.COMMIT));
    } catch (PlaywrightException e) {
      close();
    }
  }

  void bringToFront() {
    page.bringToFront();
  }

  void answer(Dialog dialog) {
    if (!page.equals(dialog.page())) {
      return;
    }
    if (dialog.type().equals("beforeunload")) {
      dialog.accept();
    } else {
      dialog.dismiss();
    }
  }

  private void close() {
    gone = true;
    page.close();
  }

  /** Routing turns the browser's cache off, so it is not left on while a page loads. */
  private void removeGate() {
    if (gate != null) {
      page.unroute(ASK);
      gate = null;
    }
  }

  private void inspect(Route route) {
    if (gate != null && gate.release()) {
      route.resume();
    } else {
      route.abort();
    }
    news.release();
  }

  private PageReply expect() {
    PageReply reply = new PageReply();
    replies.put(reply.id, reply);
    return reply;
  }

  /** Takes a report of the page script, and returns the script's answer. */
  private String receive(String kind, String id, String value) {
    if (kind.equals("ask")) {
      return gate == null ? "" : gate.pass(value);
    }
    if (kind.equals("left")) {
      replies.values().forEach(PageReply::end);
      replies.clear();
    }
    PageReply reply = kind.equals("end") ? replies.remove(id) : replies.get(id);
    if (reply != null) {
      reply.receive(kind, value);
    }
    news.release();
    return "";
  }
}
