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
import lib.desktop.RunFingerprint.Recorded;
import org.jspecify.annotations.Nullable;

/** The legacy app: a question goes in by URL, and only what is in view is in the tree. */
final class LegacyDriver implements AppDriver {
  private static final int MAX_URL = 100_000;

  private final AppSession session;
  private final AppWindow window;
  private final LegacyModels models;

  LegacyDriver(AppSession session) {
    this.session = session;
    window = session.window;
    models = new LegacyModels(session);
  }

  @Override
  public ClipboardAnswer ask(
      Question question, RunFingerprint fingerprint, @Nullable RunFingerprint earlier) {
    String url = url(question.text());
    checkMode(question.mode());
    ready();
    LegacyAnswerReader answer = new LegacyAnswerReader(session, fingerprint);
    if (earlier == null) {
      goHome();
    } else {
      answer.follow(earlier);
    }
    fingerprint.set(
        Recorded.MODEL,
        question.model() == null ? models.selected() : models.choose(question.model()));
    new SourceMenu(session).apply(question, fingerprint, earlier != null);
    session.stop.check();
    session.sending(fingerprint);
    try {
      session.app.bundle().open(session.mac, url);
    } catch (Failure failure) {
      // The app may have received the question despite the error, so it must not be sent again.
      throw failure.spent(null);
    }
    return answer.await();
  }

  @Override
  public ClipboardAnswer collect(RunFingerprint fingerprint) {
    ready();
    return new LegacyAnswerReader(session, fingerprint).collect();
  }

  @Override
  public List<Choice> models() {
    ready();
    if (!window.read(screen -> screen.has(Label.MODEL_PICKER))) {
      goHome();
    }
    return models.list();
  }

  /** Waits briefly, since the stop button may not show yet if the question was just sent. */
  @Override
  public boolean cancel() {
    return window
        .await(
            session.timeouts.step().dividedBy(2),
            screen ->
                screen.has(Label.STOP) || screen.has(Label.COPY)
                    ? Optional.of(AppWindow.pressed(screen.button(Label.STOP)))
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
          "Shorten it, or use the web or api backend.");
    }
    return url;
  }

  /** The app ignores a mode in the URL, and its control for one is not known. */
  private void checkMode(Mode mode) {
    if (mode != Mode.SEARCH) {
      throw AppFailures.cannot("pplx cannot choose " + mode + " mode in the legacy app.");
    }
    Optional<String> current = session.preferences.mode();
    if (current.isEmpty()) {
      session.notes.add(
          "The app's preferences are unreadable, so its mode could not be confirmed.");
    } else if (!current.get().equals("search")) {
      throw Failure.setup(
          "The app is in its \"" + current.get() + "\" mode, and pplx cannot change that.",
          "Choose Search in the app.");
    }
  }

  private void ready() {
    Predicate<ScreenContents> known =
        screen -> {
          if (screen.isSignedOut()) {
            throw AppFailures.signedOut();
          }
          return Stream.of(Label.SOURCE_PICKER, Label.MODEL_PICKER, Label.NEW_THREAD, Label.STOP)
                  .anyMatch(screen::has)
              || screen.popup().isPresent();
        };
    if (!window.until(session.timeouts.launch().dividedBy(2), known)) {
      throw AppFailures.layout("it has none of the expected buttons");
    }
    if (!window.closePopup()) {
      throw AppFailures.layout("a menu is open and will not close");
    }
  }

  /** Leaves the open thread, since a question sent from there might be added to it. */
  private void goHome() {
    for (int tries = 0; tries < 3; tries++) {
      if (window.read(screen -> screen.has(Label.STOP) && !screen.has(Label.NEW_THREAD))) {
        session.events.progress("Waiting for the app to finish another answer");
        if (!window.until(session.timeouts.silence(), screen -> !screen.has(Label.STOP))) {
          throw Failure.failed(
              "The app is busy with another answer.", "Wait for it, or stop it there.");
        }
      }
      window.read(screen -> AppWindow.pressed(screen.button(Label.NEW_THREAD)));
      if (window.until(LegacyDriver::isHome)) {
        return;
      }
    }
    throw AppFailures.layout("it will not go back to its home page");
  }

  static boolean isHome(ScreenContents screen) {
    return screen.has(Label.SOURCE_PICKER)
        && Stream.of(Label.NEW_THREAD, Label.STOP, Label.COPY).noneMatch(screen::has);
  }
}
