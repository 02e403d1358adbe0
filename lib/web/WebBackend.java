package lib.web;

import java.nio.file.Files;
import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import lib.core.Answer;
import lib.core.Attachment;
import lib.core.Backend;
import lib.core.Check;
import lib.core.Choice;
import lib.core.Conversation;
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
import org.jspecify.annotations.Nullable;

/** Asks through the web app in the user's own browser, on their subscription. */
public final class WebBackend implements Backend {
  /** For what has no stop of its own. An MCP client gives up soon after. */
  private static final Duration LOOK_UP = Duration.ofSeconds(40);

  private final Host host;
  private final Patience patience;
  private final Events lookUps;
  private final Tabs tabs;

  public WebBackend(Host host, BooleanSupplier visible) {
    this(host, visible, Patience.STANDARD, Events.NONE);
  }

  /**
   * Makes the backend.
   *
   * @param visible the {@code browser-visible} setting, read when a browser starts
   * @param lookUps is told the progress of calls that take no events of their own
   */
  public WebBackend(Host host, BooleanSupplier visible, Patience patience, Events lookUps) {
    this.host = host;
    this.lookUps = lookUps;
    this.patience = patience;
    tabs = new Tabs(host, visible, patience);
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
    return EnumSet.of(Feature.FILES, Feature.SOURCES, Feature.RECENCY);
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
          "Shorten it, attach the long part with -f, or use --backend api.");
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
    String model = Site.names(question.mode()).model();
    if (question.model() != null || question.mode() == Mode.REASON) {
      model =
          "(from the live list: "
              + Objects.requireNonNullElse(question.model(), "the first model")
              + (question.mode() == Mode.REASON ? ", thinking)" : ")");
    }
    List<String> council =
        question.mode() == Mode.COUNCIL ? List.of("(from the live list)") : List.of();
    Map<String, @Nullable Object> params = new Order(question, model, council).parameters();
    params.values().removeIf(Objects::isNull);
    params.put("attachments", question.files().stream().map(Attachment::name).toList());
    Conversation conversation = question.conversation();
    String page =
        conversation == null ? Site.HOME : Site.threadPage(Ticket.of(conversation.last()).thread());
    return Json.pretty(
        Json.object(
            "page", Site.base(host) + page, "query_str", question.text(), "params", params));
  }

  @Override
  public Answer ask(Question question, Events events, StopSignal stop) {
    check(question);
    return withPerson(events, stop, Failure.Fate.UNSPENT, asking -> asking.ask(question));
  }

  @Override
  public Answer collect(Handle handle, Events events, StopSignal stop) {
    return withPerson(
        events, stop, Failure.Fate.RUNNING, asking -> asking.collect(Ticket.of(handle)));
  }

  /** At a wall, offers the window and then tries once more, if that cannot ask twice. */
  private Answer withPerson(
      Events events, StopSignal stop, Failure.Fate repeatable, Function<Asking, Answer> work) {
    Supplier<Answer> attempt =
        () -> work.apply(new Asking(tabs, Site.base(host), patience, events, stop));
    try {
      return attempt.get();
    } catch (Failure failure) {
      if (!Refusals.needsPerson(failure)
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
    if (Chrome.attachTo(host) != null) {
      person.accept(host::isInteractive);
    } else {
      try (Turn _ = Turn.take(Profile.of(host), events, stop);
          Window window = new Window(host, address)) {
        person.accept(window::isOpen);
        window.checkShown();
      }
    }
    Account account = lookUp(events, stop, Account::of);
    Profile.of(host).markLogin();
    return account.name() + " (" + account.plan() + " plan)";
  }

  /** Removes the browser profile, and with it the login. Returns whether there was one. */
  public boolean logout() {
    Profile profile = Profile.of(host);
    return Files.isDirectory(profile.folder())
        && limited(stop -> {
          try (Turn _ = Turn.take(profile, lookUps, stop)) {
            return profile.remove();
          }
        });
  }

  @Override
  public Map<String, String> status() {
    return lookUp(visit -> {
      Account account = Account.of(visit);
      Map<String, String> facts = new LinkedHashMap<>();
      facts.put("account", account.name());
      facts.put("plan", account.plan());
      facts.put("mode", Mode.SEARCH.toString());
      facts.put("model", "Best");
      account
          .left(visit.get(Site.QUOTA_COUNTS))
          .forEach((mode, left) -> facts.put(mode + "_left", left));
      String attached = Chrome.attachTo(host);
      facts.put("profile", attached == null ? Profile.of(host).browserData().toString() : attached);
      return facts;
    });
  }

  @Override
  public Map<String, String> quota() {
    return lookUp(visit -> Account.of(visit).left(visit.get(Site.QUOTA_COUNTS)));
  }

  @Override
  public List<Choice> models() {
    return lookUp(visit -> {
      Account account = Account.of(visit);
      return new Models(visit.get(Site.MODELS), account).choices();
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
                account.has(source) ? "" : "not available now"))
        .toList();
  }

  @Override
  public List<Check> diagnose() {
    Check browser =
        Check.of(
            "browser",
            () -> Chrome.attachTo(host) == null ? Chrome.find(host).toString() : "attached by CDP");
    Check driver = Driver.diagnose(host);
    Check login;
    if (!isSetUp()) {
      login = new Check("login", Check.State.FAILED, "Not signed in.", "Run `pplx login`.");
    } else if (browser.state() != Check.State.OK || driver.state() != Check.State.OK) {
      login = Check.untested("login", "It needs the browser and its driver.");
    } else {
      login = Check.of("login", () -> "signed in, " + lookUp(Account::of).plan() + " plan");
    }
    return List.of(browser, driver, login);
  }

  @Override
  public void warmUp() {
    Runnable loadHome =
        () -> {
          try (Visit visit = tabs.forLookUp(Events.NONE, Limit.of(LOOK_UP))) {
            visit.preload();
          } catch (Failure _) {
            // The first question meets the same failure, and has someone to tell.
          }
        };
    Thread.ofPlatform().daemon().name("warm-up").start(loadHome);
  }

  @Override
  public void close() {
    tabs.close();
  }

  private <T> T lookUp(Function<Visit, T> reading) {
    return limited(stop -> lookUp(lookUps, stop, reading));
  }

  private <T> T lookUp(Events events, StopSignal stop, Function<Visit, T> reading) {
    try (Visit visit = tabs.forLookUp(events, stop)) {
      visit.openSite();
      T result = reading.apply(visit);
      visit.keepPage();
      return result;
    }
  }

  private static <T> T limited(Function<StopSignal, T> work) {
    StopSignal limit = Limit.of(LOOK_UP);
    try {
      return work.apply(limit);
    } catch (Failure failure) {
      throw limit.requested()
          ? Failure.network(
              "The browser was not free within " + LOOK_UP.toSeconds() + " s.",
              "Another pplx may be using it: try again when that has finished.")
          : failure;
    }
  }
}
