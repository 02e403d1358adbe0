package lib.desktop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lib.core.Choice;
import lib.core.Failure;
import lib.core.Mode;
import lib.core.Question;
import org.jspecify.annotations.Nullable;

/** The legacy app: a question goes in by URL, and only what is in view is in the tree. */
final class LegacyFlow implements Flow {
  private static final int MAX_URL = 100_000;

  private final Visit visit;
  private final Window window;
  private final LegacyModels models;

  LegacyFlow(Visit visit) {
    this.visit = visit;
    window = visit.window;
    models = new LegacyModels(visit);
  }

  @Override
  public Copied ask(Question question, Ticket ticket, @Nullable Ticket earlier) {
    String url = url(question.text());
    checkMode(question.mode());
    ready();
    LegacyAnswer answer = new LegacyAnswer(visit, ticket);
    if (earlier == null) {
      goHome();
    } else {
      answer.follow(earlier);
    }
    ticket.set(
        Ticket.Key.MODEL,
        question.model() == null ? models.selected() : models.choose(question.model()));
    new SourceMenu(visit).apply(question, ticket, earlier != null);
    visit.stop.check();
    visit.sending(ticket);
    try {
      visit.app.bundle().open(visit.mac, url);
    } catch (Failure failure) {
      // The app may have the URL even so, but there is no thread to wait for.
      throw failure.spent(null);
    }
    return answer.await();
  }

  @Override
  public Copied collect(Ticket ticket) {
    ready();
    return new LegacyAnswer(visit, ticket).collect();
  }

  @Override
  public List<Choice> models() {
    ready();
    if (!window.read(screen -> screen.has(Label.MODEL_PICKER))) {
      goHome();
    }
    return models.list();
  }

  /** Just after the URL, the button may not be there yet. */
  @Override
  public boolean cancel() {
    return window
        .await(
            visit.patience.step().dividedBy(2),
            screen ->
                screen.has(Label.STOP) || screen.has(Label.COPY)
                    ? Optional.of(Window.pressed(screen.button(Label.STOP)))
                    : Optional.empty())
        .orElse(false);
  }

  private static String url(String question) {
    String url =
        question.length() > MAX_URL
            ? question
            : "perplexity-app://search?q=" + URLEncoder.encode(question, UTF_8).replace("+", "%20");
    if (url.length() > MAX_URL) {
      throw Failure.setup(
          "The question is too long for the legacy app, which takes it as a URL of 100,000"
              + " characters at most.",
          "Shorten it, or use --backend web or api.");
    }
    return url;
  }

  /** The app ignores a mode in the URL, and its control for one is not known. */
  private void checkMode(Mode mode) {
    if (mode != Mode.SEARCH) {
      throw Trouble.cannot("pplx cannot choose " + mode + " mode in the legacy app.");
    }
    Optional<String> current = visit.preferences.mode();
    if (current.isEmpty()) {
      visit.notes.add("The app's preferences are unreadable, so its mode could not be confirmed.");
    } else if (!current.get().equals("search")) {
      throw Failure.setup(
          "The app is in its \"" + current.get() + "\" mode, and pplx cannot change that.",
          "Choose Search in the app.");
    }
  }

  private void ready() {
    Predicate<Screen> known =
        screen -> {
          if (screen.isSignedOut()) {
            throw Trouble.signedOut();
          }
          return Stream.of(Label.SOURCE_PICKER, Label.MODEL_PICKER, Label.NEW_THREAD, Label.STOP)
                  .anyMatch(screen::has)
              || screen.popup().isPresent();
        };
    if (!window.until(visit.patience.launch().dividedBy(2), known)) {
      throw Trouble.layout("it has none of the expected buttons");
    }
    if (!window.closePopup()) {
      throw Trouble.layout("a menu is open and will not close");
    }
  }

  /** From a thread, the URL might extend that thread. */
  private void goHome() {
    for (int tries = 0; tries < 3; tries++) {
      if (window.read(screen -> screen.has(Label.STOP) && !screen.has(Label.NEW_THREAD))) {
        visit.events.progress("Waiting for the app to finish another answer");
        if (!window.until(visit.patience.silence(), screen -> !screen.has(Label.STOP))) {
          throw Failure.failed(
              "The app is busy with another answer.", "Wait for it, or stop it there.");
        }
      }
      window.read(screen -> Window.pressed(screen.button(Label.NEW_THREAD)));
      if (window.until(LegacyFlow::isHome)) {
        return;
      }
    }
    throw Trouble.layout("it will not go back to its home page");
  }

  static boolean isHome(Screen screen) {
    return screen.has(Label.SOURCE_PICKER)
        && Stream.of(Label.NEW_THREAD, Label.STOP, Label.COPY).noneMatch(screen::has);
  }
}
