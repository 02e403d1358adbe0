package lib.web;

import java.nio.file.Files;
import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.Check;
import lib.core.Choice;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Feature;
import lib.core.Handle;
import lib.core.Mode;
import lib.core.Options;
import lib.core.Question;
import lib.core.Recency;
import lib.core.Source;
import lib.core.StopSignal;
import lib.host.Host;
import lib.host.Json;
import lib.host.Threads;
import org.jspecify.annotations.Nullable;

/** Asks through the web app in the user's own browser, on their subscription. */
public final class WebBackend implements Backend {
  /** The limit for calls that take no stop signal. An MCP client gives up soon after it. */
  private static final Duration LOOK_UP = Duration.ofSeconds(40);

  private final Host host;
  private final WebTimeouts timeouts;
  private final Events lookUps;
  private final TabPool tabs;

  /** Look-ups share one tab. They take no slot, so they never wait for three research runs. */
  private final Semaphore lookUpTab = new Semaphore(1);

  public WebBackend(Host host, Supplier<BrowserSettings> settings) {
    this(host, settings, WebTimeouts.STANDARD, Events.NONE);
  }

  /**
   * Makes the backend.
   *
   * @param settings read anew for each use of the browser
   * @param lookUps is told the progress of calls that take no events of their own
   */
  public WebBackend(
      Host host, Supplier<BrowserSettings> settings, WebTimeouts timeouts, Events lookUps) {
    this.host = host;
    this.lookUps = lookUps;
    this.timeouts = timeouts;
    tabs = new TabPool(host, settings, timeouts);
  }

  @Override
  public String name() {
    return WEB;
  }

  @Override
  public boolean isSetUp() {
    return Profile.of(host).hasLogin();
  }

  @Override
  public Set<Feature> features() {
    return EnumSet.of(Feature.FILES, Feature.SOURCES, Feature.RECENCY, Feature.INCOGNITO);
  }

  @Override
  public Set<Mode> modes() {
    return EnumSet.allOf(Mode.class);
  }

  @Override
  public void check(Question question) {
    Backend.super.check(question);
    String text = question.text();
    int length = text.codePointCount(0, text.length());
    if (length > Site.MAX_CHARACTERS) {
      throw Failure.usage(
          "The question has " + length + " characters, and the web app takes at most 40,000.",
          "Shorten it, attach the long part as a file, or use the api backend.");
    }
    RunLocator after = RunLocator.before(question);
    if (question.options().incognito() && after != null && !after.incognito()) {
      throw Failure.usage(
          "That thread is in your Library, so a follow-up in it cannot be incognito.",
          SiteRefusals.ASK_ANEW);
    }
  }

  @Override
  public void check(Options options) {
    Backend.super.check(options);
    if (options.filters().recency() == Recency.HOUR) {
      throw Failure.usage(
          "The web backend cannot honour a recency of an hour.", "Use day, or the api backend.");
    }
    if (options.model() != null && !options.mode().isQuick()) {
      throw Failure.usage(
          "On the web app, " + options.mode() + " mode chooses its own model.",
          "Leave the model out.");
    }
  }

  @Override
  public String describe(Question question) {
    Map<String, @Nullable Object> params = AskParameters.described(question);
    RunLocator after = RunLocator.before(question);
    String page = after == null ? Site.HOME : Site.threadPage(after.thread());
    return Json.pretty(
        Json.object(
            "page", Site.base(host) + page, "query_str", question.text(), "params", params));
  }

  @Override
  public Answer ask(Question question, Events events, StopSignal stop) {
    check(question);
    return withPerson(events, stop, Failure.Fate.UNSPENT, flow -> flow.ask(question));
  }

  @Override
  public Answer collect(Handle handle, Events events, StopSignal stop) {
    return withPerson(
        events, stop, Failure.Fate.RUNNING, flow -> flow.collect(RunLocator.of(handle)));
  }

  /**
   * If the site wants a login or a bot check, offers the sign-in window and tries once more. That
   * is done only after a failure whose fate shows that it cannot ask the question twice.
   */
  private Answer withPerson(
      Events events,
      StopSignal stop,
      Failure.Fate repeatable,
      Function<QuestionFlow, Answer> work) {
    Supplier<Answer> attempt =
        () ->
            work.apply(
                new QuestionFlow(host, tabs, timeouts, new Caller(host.ticker(), events, stop)));
    try {
      return attempt.get();
    } catch (Failure failure) {
      if (!SiteRefusals.needsPerson(failure)
          || failure.fate() != repeatable
          || !events.confirm(failure.getMessage() + " Open a browser window to deal with it?")) {
        throw failure;
      }
    }
    try {
      // Whatever the reply, the site is then asked who is signed in.
      login(events, stop, _ -> events.confirm("Use the window, then answer here. Signed in?"));
    } catch (Failure failure) {
      throw failure.withFate(repeatable);
    }
    return attempt.get();
  }

  /**
   * Shows the site in a plain window, closes it, and returns the account that is then signed in. A
   * browser that the user runs themselves gets no window from us.
   *
   * @param person returns when the person is done; is told whether the window is still open
   */
  public String login(Events events, StopSignal stop, Consumer<BooleanSupplier> person) {
    String address = Site.base(host) + Site.HOME;
    Caller caller = new Caller(host.ticker(), events, stop);
    Profile profile = Profile.of(host);
    if (Chrome.attachTo(host) != null) {
      person.accept(host::isInteractive);
    } else {
      try (ProfileLock lock = new ProfileLock(profile, caller)) {
        lock.take();
        if (profile.usesKeychain()) {
          // The window that opens now saves its cookies without the Keychain.
          profile.markLogin();
        }
        try (SignInWindow window = new SignInWindow(host, address)) {
          person.accept(window::isOpen);
          window.checkShown();
        }
      }
    }
    Account account = lookUp(caller, Account::of);
    if (!profile.hasLogin()) {
      profile.markLogin();
    }
    return account.name() + " (" + account.plan() + " plan)";
  }

  /** Removes the browser profile, and with it the login. Returns whether there was one. */
  public boolean logout() {
    Profile profile = Profile.of(host);
    if (!Files.isDirectory(profile.folder())) {
      return false;
    }
    try (ProfileLock lock = new ProfileLock(profile, new Caller(host.ticker(), lookUps, LOOK_UP))) {
      lock.take();
      return profile.remove();
    }
  }

  @Override
  public Map<String, String> status() {
    return lookUp(lease -> {
      Account account = Account.of(lease);
      Map<String, String> facts = new LinkedHashMap<>();
      facts.put("account", account.name());
      facts.put("plan", account.plan());
      facts.put("mode", Mode.SEARCH.toString());
      facts.put("model", "Best");
      account.left(lease).forEach((mode, left) -> facts.put(mode + "_left", left));
      String attached = Chrome.attachTo(host);
      facts.put("profile", attached == null ? Profile.of(host).browserData().toString() : attached);
      return facts;
    });
  }

  @Override
  public Map<String, String> quota() {
    return lookUp(lease -> Account.of(lease).left(lease));
  }

  @Override
  public List<Choice> models() {
    return lookUp(lease -> {
      Account account = Account.of(lease);
      return new ModelPicker(lease.get(Site.MODELS), account).choices();
    });
  }

  @Override
  public List<Choice> sources() {
    Account account = lookUp(Account::of);
    return Stream.of(Source.values())
        .map(source ->
            new Choice(
                source.toString(),
                source.name().charAt(0) + source.toString().substring(1),
                account.has(source) ? "" : "not available now",
                account.has(source)))
        .toList();
  }

  @Override
  public List<Check> diagnose() {
    Check browser =
        Check.of(
            "browser",
            () -> Chrome.attachTo(host) == null ? Chrome.find(host).toString() : "attached by CDP");
    Check driver = PlaywrightDriver.diagnose(host);
    Check login;
    if (!isSetUp()) {
      login = new Check("login", Check.Standing.FAILED, "Not signed in.", "Run `pplx login`.");
    } else if (browser.state() != Check.Standing.OK || driver.state() != Check.Standing.OK) {
      login = Check.untested("login", "It needs the browser and its driver.");
    } else {
      login = Check.of("login", () -> "signed in, " + lookUp(Account::of).plan() + " plan");
    }
    return List.of(browser, driver, login);
  }

  @Override
  public void warmUp() {
    // If this fails, the first question meets the same failure, and has someone to tell.
    Threads.inBackground(
        () -> tabs.use(new Caller(host.ticker(), Events.NONE, LOOK_UP), TabLease::preload));
  }

  @Override
  public void close() {
    tabs.close();
  }

  private <T> T lookUp(Function<TabLease, T> reading) {
    return lookUp(new Caller(host.ticker(), lookUps, LOOK_UP), reading);
  }

  private <T> T lookUp(Caller caller, Function<TabLease, T> reading) {
    while (!lookUpTab.tryAcquire()) {
      caller.pause();
    }
    try {
      return tabs.use(
          caller,
          lease -> {
            lease.openSite();
            T result = reading.apply(lease);
            lease.keepPage();
            return result;
          });
    } finally {
      lookUpTab.release();
    }
  }
}
