package tests.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static lib.host.Json.object;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;
import lib.core.Text;
import lib.host.Disk;
import lib.host.Json;
import tests.support.Needs;
import tests.support.Sandbox;

/**
 * Perplexity's web app on loopback, for a real browser.
 *
 * <pre>{@code
 * try (var site = new StandInSite()) {
 *   site.signIn(sandbox);
 *   site.next(Script.answer("Canberra.[1]"));
 *   sandbox.run("capital of Australia?").ok().prints("Canberra");
 * }
 * }</pre>
 *
 * Closing it fails the test if it got a request that the real site would not have understood.
 */
public final class StandInSite implements AutoCloseable {
  public static final String EMAIL = "user@example.org";

  /** Grants write access to a thread, so it must never be shown or saved. */
  public static final String TOKEN = "secret-read-write-token";

  private static final String ACCOUNT = "11111111-2222-4333-8444-555555555555";
  private static final String COOKIE = "pplx.session." + ACCOUNT + "=secret-session";
  private static final String ASK = "/rest/sse/perplexity_ask";

  /** A way for the site, or its page, to differ from a good day. */
  public enum Quirk {
    CHALLENGE,
    CHALLENGE_WITHOUT_HEADER,
    CHALLENGE_ON_LOOK_UPS,
    /** Every request is challenged until a page has passed the check: see {@link #passCheckIn}. */
    CHALLENGE_THAT_PASSES,
    DOWN,
    SIGNED_OUT,
    /** Only a browser with the session cookie is signed in. */
    NEEDS_COOKIE,
    /** In a window without automation, someone signs in. */
    PERSON_SIGNS_IN,
    MAX_PLAN,
    FREE_PLAN,
    /** The session has no {@code subscription_tier}. */
    UNNAMED_PLAN,
    NO_RECONNECT,
    /** A reconnection gives the first frame again, and ends. */
    STALE_RECONNECT,
    NO_QUOTA_REPORT,
    /**
     * Until it asks, the page names its account nowhere but in a cookie that scripts cannot see.
     */
    ACCOUNT_ONLY_IN_COOKIE,
    HIDDEN_LOGIN_DIALOG,
    /** Files go by XMLHttpRequest, and the stream on their processing stays open. */
    OTHER_UPLOADS,
    NO_THREAD_DOCUMENT,
    /** As to another account. */
    THREADS_GONE,
    THREADS_DELETED,
    THREADS_EXPIRED,
    /** Every page keeps telling how many of the site's pages are open. */
    COUNTS_TABS,
    UPLOAD_FAILS,
    DROPS_FILES,
    NO_STORED_ACCOUNT,
    NO_COMPOSER,
    NEW_REQUEST_FORM,
    /** The page sends its question by XMLHttpRequest. */
    ASKS_WITHOUT_FETCH,
    COMPUTER_MODE,
    INCOGNITO,
    PROMOTION,
    LOGIN_DIALOG,
    DRAFT,
    /** The page asks again when its stream breaks. */
    RETRIES
  }

  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Quirk> quirks = ConcurrentHashMap.newKeySet();
  private final Set<String> usedUp = ConcurrentHashMap.newKeySet();
  private final Queue<Script> scripts = new ConcurrentLinkedQueue<>();
  private final List<SiteRun> runs = new CopyOnWriteArrayList<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final List<String> faults = new CopyOnWriteArrayList<>();
  private final Map<String, byte[]> uploads = new ConcurrentHashMap<>();
  private final Map<String, Json> recorded = new ConcurrentHashMap<>();
  private volatile Function<String, Script> answers;
  private volatile Duration hydration = Duration.ofMillis(30);
  private volatile Duration pace = Duration.ZERO;
  private volatile String clearance;
  private volatile Duration checkTime;
  private volatile String heldRequest;
  private volatile int openTabs;

  public StandInSite() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    reset();
    server.createContext("/", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Points pplx here, with a browser that calls nobody else. Skips the test without one. */
  public Map<String, String> environment() {
    return Map.of(
        "PPLX_WEB_URL",
        url(),
        "PPLX_BROWSER",
        browser().toString(),
        "PLAYWRIGHT_NODEJS_PATH",
        Needs.program("node").toString(),
        "PPLX_BROWSER_ARGS",
        "--disable-quic --disable-gpu --no-first-run --disable-background-networking"
            + " --disable-component-update --disable-sync --use-mock-keychain"
            // Whatever else the browser wants goes to this server, which refuses it.
            + (" --proxy-server=" + url()));
  }

  private static Path browser() {
    var onMac = Path.of("/Applications/Google Chrome.app/Contents/MacOS/Google Chrome");
    return onMac.toFile().canExecute()
        ? onMac
        : Needs.program("chromium", "google-chrome", "chromium-browser");
  }

  /** Points a sandbox here, as after a confirmed login. */
  public StandInSite signIn(Sandbox sandbox) {
    sandbox.env.putAll(environment());
    signIn(sandbox.home());
    return this;
  }

  /** Leaves the mark of a confirmed login. Any browser counts as signed in unless a quirk says. */
  public void signIn(Path pplxHome) {
    try {
      Disk.write(
          pplxHome.resolve("web/login.json"), "{\"version\":1,\"keychain\":false}".getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Answers for the next questions, in order. */
  public StandInSite next(Script... inOrder) {
    scripts.addAll(List.of(inOrder));
    return this;
  }

  /** Answers by the question, once {@link #next} has run out. By default it is echoed. */
  public StandInSite answerWith(Function<String, Script> byQuestion) {
    answers = byQuestion;
    return this;
  }

  /** How long a page takes before it can be typed in. */
  public StandInSite hydration(Duration delay) {
    hydration = delay;
    return this;
  }

  /** The time between frames, of which an answer has seven by default. */
  public StandInSite pace(Duration betweenFrames) {
    pace = betweenFrames;
    return this;
  }

  public StandInSite with(Quirk... some) {
    quirks.addAll(List.of(some));
    return this;
  }

  public StandInSite without(Quirk quirk) {
    quirks.remove(quirk);
    return this;
  }

  /** How long a page must have shown the check before it passes. By default it never does. */
  public StandInSite passCheckIn(Duration time) {
    checkTime = time;
    return this;
  }

  /** Requests that match, as in {@code POST /bucket/.*}, get no reply until {@link #resume}. */
  public StandInSite hold(String pattern) {
    heldRequest = pattern;
    return this;
  }

  public void resume() {
    heldRequest = "";
  }

  /** With {@link Quirk#COUNTS_TABS}, how many tabs show the site. */
  public int openTabs() {
    return openTabs;
  }

  /** How many requests have matched the pattern. */
  public long count(String pattern) {
    return requests.stream().filter(request -> request.matches(pattern)).count();
  }

  /** Uses up an allowance, such as {@code research}, or a source, such as {@code scholar}. */
  public StandInSite useUp(String allowance) {
    usedUp.add(allowance);
    return this;
  }

  /** Serves this at a path in place of the stand-in's own reply. */
  public StandInSite serve(String path, Json reply) {
    recorded.put(path, reply);
    return this;
  }

  /** Adds finished turns to the newest thread, as if they were asked on another machine. */
  public void addTurns(int count) {
    var request = new Json(object("params", object("model_preference", "pplx_pro")));
    for (int i = 0; i < count; i++) {
      runs.add(new SiteRun(request, runs.getLast(), Script.answer("Asked elsewhere.")));
    }
  }

  /** Every question that reached the site, refused ones too. */
  public List<SiteRun> asked() {
    return List.copyOf(runs);
  }

  /** Every request, as in {@code GET /}. */
  public List<String> requests() {
    return List.copyOf(requests);
  }

  /** The content of the file behind an address in a question's attachments. */
  public byte[] uploaded(String address) {
    return uploads.get(address.substring(address.lastIndexOf('/') + 1));
  }

  /** Back to a good day with an empty Library, for the next test. */
  public void reset() {
    var seen = List.copyOf(faults);
    runs.forEach(run -> run.script.release());
    Stream.of(quirks, usedUp, scripts, runs, requests, faults).forEach(Collection::clear);
    recorded.clear();
    resume();
    clearance = "cf_clearance=" + UUID.randomUUID();
    checkTime = Duration.ofDays(1);
    answers = question -> Script.answer("You asked: " + question + " [1]");
    assertEquals(List.of(), seen, "requests that the site would not have understood");
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
    reset();
  }

  private void handle(HttpExchange http) throws IOException {
    if (http.getRequestURI().isAbsolute()) {
      reply(http, 502, "text/plain", "not a proxy");
      return;
    }
    var path = http.getRequestURI().getPath();
    var request = http.getRequestMethod() + " " + path;
    requests.add(request);
    var body = http.getRequestBody().readAllBytes();
    var tail = path.substring(path.lastIndexOf('/') + 1);
    while (request.matches(heldRequest)) {
      LockSupport.parkNanos(5_000_000);
    }
    if (path.startsWith("/cdn-cgi/challenge-platform/")) {
      http.getResponseHeaders()
          .add("Set-Cookie", (hasPassed(tail) ? clearance : "a=b") + ";Path=/");
      reply(http, hasPassed(tail) ? 200 : 202, "text/plain", "");
    } else if (quirks.contains(Quirk.CHALLENGE_THAT_PASSES)
        && !header(http, "Cookie").contains(clearance)) {
      http.getResponseHeaders().add("cf-mitigated", "challenge");
      reply(http, 403, "text/html", SitePage.PASSING_CHALLENGE);
    } else if (path.equals("/") || path.startsWith("/search/")) {
      page(http, tail);
    } else if (quirks.contains(Quirk.CHALLENGE_ON_LOOK_UPS)) {
      challenge(http);
    } else if (recorded.containsKey(path)) {
      json(http, 200, recorded.get(path));
    } else if (request.equals("POST " + ASK)) {
      ask(http, Json.parseOrAbsent(body));
    } else if (request.startsWith("POST " + ASK + "/reconnect/")) {
      reconnect(http, tail, Json.parseOrAbsent(body));
    } else if (request.equals("GET /rest/thread/list_recent")) {
      var listed = library(http).filter(run -> !run.isIncognito());
      json(http, 200, listed.map(run -> object("uuid", run.thread)).toList().reversed());
    } else if (request.startsWith("GET /rest/thread/")) {
      thread(http, tail);
    } else if (request.startsWith("POST /bucket/")) {
      var form = new String(body, java.nio.charset.StandardCharsets.ISO_8859_1);
      uploads.put(
          tail, Arrays.copyOfRange(body, form.indexOf("\r\n\r\n") + 4, form.lastIndexOf("\r\n--")));
      reply(http, quirks.contains(Quirk.UPLOAD_FAILS) ? 400 : 204, "text/plain", "");
    } else {
      rest(http, request, Json.parseOrAbsent(body));
    }
  }

  private boolean hasPassed(String millisShown) {
    return Long.parseLong(millisShown) >= checkTime.toMillis();
  }

  private void rest(HttpExchange http, String request, Json body) throws IOException {
    boolean known = isAccount(http);
    switch (request) {
      case "GET /api/auth/session" -> {
        var user = object("id", ACCOUNT, "email", EMAIL);
        user.put("subscription_status", quirks.contains(Quirk.FREE_PLAN) ? "none" : "active");
        user.put("subscription_tier", quirks.contains(Quirk.UNNAMED_PLAN) ? null : plan());
        json(http, 200, known ? object("user", user) : object());
      }
      case "POST /api/auth/signin-otp" -> {
        http.getResponseHeaders().add("Set-Cookie", COOKIE + "; Path=/; Max-Age=9999; HttpOnly");
        json(http, 200, object());
      }
      case "GET /rest/models/config/v2" -> json(http, 200, SiteData.models());
      case "GET /rest/rate-limit/status" ->
          json(
              http,
              quirks.contains(Quirk.NO_QUOTA_REPORT) ? 404 : 200,
              SiteData.quota(name -> known && hasLeft(name)));
      case "GET /rest/rate-limit/all" ->
          json(
              http,
              quirks.contains(Quirk.NO_QUOTA_REPORT) ? 404 : 200,
              SiteData.counts(known, plan()));
      case "POST /open-tabs" -> {
        openTabs = (int) body.number(0);
        json(http, 200, object());
      }
      case "POST /rest/sse/perplexity_terminate" -> {
        var run = find(http, body.get("entry_uuid").text());
        expect(
            run != null
                && body.get("context_uuid").text().equals(run.context)
                && body.get("model_preference").text().equals(run.model())
                && body.get("terminate_requested_at_ms").number(0) > 0,
            "terminate " + Json.write(body));
        run.terminated = true;
        json(http, 200, object());
      }
      case "POST /rest/uploads/batch_create_upload_urls" -> {
        var key = UUID.randomUUID() + "-" + body.get("files").get("f").get("filename").text();
        var address = url() + "/bucket/" + key;
        var urls = object("s3_bucket_url", address, "s3_object_url", address);
        json(http, 200, object("results", object("f", urls)));
      }
      case "POST /rest/sse/attachment_processing/subscribe" -> {
        begin(http).write("data: {\"success\":true}\r\n\r\n".getBytes(UTF_8));
        http.getResponseBody().flush();
        if (!quirks.contains(Quirk.OTHER_UPLOADS)) {
          http.close();
        }
      }
      default -> {
        expect(request.equals("GET /favicon.ico"), request);
        json(http, 404, object());
      }
    }
  }

  private String plan() {
    if (quirks.contains(Quirk.FREE_PLAN)) {
      return "free";
    }
    return quirks.contains(Quirk.MAX_PLAN) ? "max" : "pro";
  }

  private boolean hasLeft(String name) {
    return !usedUp.contains(name) && (!name.equals("agentic_research") || plan().equals("max"));
  }

  private boolean hasThreads() {
    return Stream.of(Quirk.THREADS_GONE, Quirk.THREADS_DELETED, Quirk.THREADS_EXPIRED)
        .noneMatch(quirks::contains);
  }

  private void page(HttpExchange http, String slug) throws IOException {
    if (quirks.contains(Quirk.CHALLENGE)) {
      challenge(http);
    } else if (quirks.contains(Quirk.CHALLENGE_WITHOUT_HEADER)) {
      reply(http, 403, "text/html", SitePage.CHALLENGE);
    } else if (quirks.contains(Quirk.DOWN)) {
      reply(http, 503, "text/html", "<h1>Wartung</h1>");
    } else {
      var state = object("quirks", quirks.stream().map(Quirk::name).toList(), "token", TOKEN);
      state.putAll(object("hydration", hydration.toMillis()));
      state.putAll(object("account", hasSession(http) ? ACCOUNT : null));
      runs.stream()
          .filter(run -> run.thread.equals(slug) && hasThreads())
          .forEach(run -> state.put("last", run.entry));
      if (quirks.contains(Quirk.ACCOUNT_ONLY_IN_COOKIE)) {
        http.getResponseHeaders().add("Set-Cookie", COOKIE + "; Path=/; Max-Age=9999; HttpOnly");
      }
      reply(http, 200, "text/html", SitePage.html(state));
    }
  }

  private void ask(HttpExchange http, Json request) throws IOException {
    var params = request.get("params");
    var question = request.get("query_str").text();
    var model = params.get("model_preference").text();
    var earlier = find(http, params.get("last_backend_uuid").text());
    int members = params.get("compare_model_preferences").items().size();
    expect(
        params.get("version").text().equals("2.18")
            && params.get("frontend_uuid").text().equals(header(http, "x-request-id"))
            && !model.startsWith("pplx_asi")
            && (hasLeft("pro_search") || !model.equals("pplx_pro"))
            && (model.equals("pplx_agentic_research") ? members >= 2 && members <= 3 : members == 0)
            && question.codePointCount(0, question.length()) <= 40_000
            && (params.get("query_source").text().equals("home")
                ? params.get("dsl_query").text().equals(question)
                : earlier != null && params.get("read_write_token").text().equals(TOKEN)),
        "ask " + Text.brief(Json.write(request), 600));
    var script = Objects.requireNonNullElseGet(scripts.poll(), () -> answers.apply(question));
    var run = new SiteRun(request, earlier, script);
    runs.add(run);
    if (script.status == -403) {
      challenge(http);
    } else if (script.status != 200) {
      json(http, script.status, object());
    } else if (script.recording != null) {
      begin(http).write(script.recording);
      http.close();
    } else {
      stream(http, run, 0, script.cutAt, "event: %s\r\ndata: %s\r\n\r\n");
    }
  }

  private void reconnect(HttpExchange http, String entry, Json body) throws IOException {
    expect(body.get("reconnectInitialSnapshot").isTrue(), "reconnect " + Json.write(body));
    var run = find(http, entry);
    if (run == null || quirks.contains(Quirk.NO_RECONNECT)) {
      json(http, run == null ? 403 : 500, object());
      return;
    }
    int from = Math.clamp(run.sent, 1, run.frameCount() - 1);
    var form = "event:%s\ndata:%s\n\n";
    begin(http)
        .write(
            (": hello\n\n" + form.formatted("message", Json.write(run.snapshot(from))))
                .getBytes(UTF_8));
    if (quirks.contains(Quirk.STALE_RECONNECT)) {
      http.close();
    } else {
      stream(http, run, from, -1, form);
    }
  }

  private void stream(HttpExchange http, SiteRun run, int from, int cutAt, String form)
      throws IOException {
    var out = from == 0 ? begin(http) : http.getResponseBody();
    try {
      for (int i = from; i < run.frameCount(); i++) {
        out.flush();
        if (i == cutAt && run.script.breaks) {
          throw new IOException("The server drops the connection when a handler throws.");
        }
        if (i == cutAt) {
          out.write("event: message\r\ndata: {\"backend_uu".getBytes(UTF_8));
          http.close();
          return;
        }
        while (i >= run.script.holdAt && run.isHeld()) {
          run.script.released.await(10, TimeUnit.MILLISECONDS);
        }
        Thread.sleep(i == 0 ? run.script.firstFrameIn : Duration.ZERO);
        Thread.sleep(i == from ? Duration.ZERO : pace);
        i = run.terminated ? run.frameCount() - 1 : i;
        out.write(form.formatted("message", Json.write(run.frame(i))).getBytes(UTF_8));
        run.sent = i + 1;
      }
      out.write(form.formatted("end_of_stream", "{}").getBytes(UTF_8));
      http.close();
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
  }

  private void thread(HttpExchange http, String slug) throws IOException {
    var turns = library(http).filter(run -> run.thread.equals(slug)).toList();
    if (quirks.contains(Quirk.THREADS_DELETED)) {
      json(http, 400, SiteData.error("ENTRY_DELETED"));
    } else if (quirks.contains(Quirk.THREADS_EXPIRED)) {
      json(http, 400, SiteData.error("ENTRY_EXPIRED"));
    } else if (turns.isEmpty()) {
      json(http, 403, SiteData.error("VIEW_THREAD_NOT_ALLOWED"));
    } else if (quirks.contains(Quirk.NO_THREAD_DOCUMENT)) {
      json(http, 500, object());
    } else {
      json(http, 200, SiteData.thread(turns, String.valueOf(http.getRequestURI().getQuery())));
    }
  }

  private Stream<SiteRun> library(HttpExchange http) {
    return runs.stream().filter(_ -> isAccount(http) && hasThreads());
  }

  private SiteRun find(HttpExchange http, String entry) {
    return library(http).filter(run -> run.entry.equals(entry)).findFirst().orElse(null);
  }

  private boolean hasSession(HttpExchange http) {
    return !quirks.contains(Quirk.SIGNED_OUT)
        && (!quirks.contains(Quirk.NEEDS_COOKIE) || header(http, "Cookie").contains(COOKIE));
  }

  /** Without the account's header a request is anonymous, whatever its cookie. */
  private boolean isAccount(HttpExchange http) {
    return hasSession(http) && header(http, "x-pplx-account").equals(ACCOUNT);
  }

  private void expect(boolean understood, String request) throws IOException {
    if (!understood) {
      faults.add(request);
      throw new IOException(request);
    }
  }

  private static String header(HttpExchange http, String name) {
    return Objects.requireNonNullElse(http.getRequestHeaders().getFirst(name), "");
  }

  private static OutputStream begin(HttpExchange http) throws IOException {
    http.getResponseHeaders().add("Content-Type", "text/event-stream");
    http.sendResponseHeaders(200, 0);
    return http.getResponseBody();
  }

  private static void challenge(HttpExchange http) throws IOException {
    http.getResponseHeaders().add("cf-mitigated", "challenge");
    reply(http, 403, "text/html", "<title>Nur einen Moment</title>");
  }

  private static void json(HttpExchange http, int status, Object body) throws IOException {
    reply(http, status, "application/json", Json.write(body));
  }

  private static void reply(HttpExchange http, int status, String type, String body)
      throws IOException {
    var bytes = body.getBytes(UTF_8);
    http.getResponseHeaders().add("Content-Type", type + "; charset=utf-8");
    http.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
    http.getResponseBody().write(bytes);
    http.close();
  }
}
