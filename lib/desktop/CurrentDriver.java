package lib.desktop;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import lib.core.Choice;
import lib.core.Failure;
import lib.core.Mode;
import lib.core.Question;
import lib.core.Text;
import lib.desktop.RunFingerprint.Recorded;
import lib.mac.Element;
import org.jspecify.annotations.Nullable;

/** The current app: everything is a press or a write, so it never needs the focus or a key. */
final class CurrentDriver implements AppDriver {
  private static final int TRIES = 3;

  private final AppSession session;
  private final AppWindow window;
  private final CurrentSettings settings;
  private @Nullable CurrentAnswerReader answer;

  CurrentDriver(AppSession session) {
    this.session = session;
    window = session.window;
    settings = new CurrentSettings(session);
  }

  @Override
  public ClipboardAnswer ask(
      Question question, RunFingerprint fingerprint, @Nullable RunFingerprint earlier) {
    checkQuota(question);
    String draft = ready(earlier == null);
    if (!draft.isEmpty()) {
      session.afterwards("unsent text", () -> write(draft));
    }
    if (earlier == null) {
      awaitNewThread();
    } else {
      reopen(earlier);
    }
    settings.chooseMode(question.mode());
    if (question.model() != null) {
      fingerprint.set(Recorded.MODEL, settings.chooseModel(question.model()));
    }
    new SourceMenu(session).apply(question, fingerprint, earlier != null);
    session.afterwards("unsent text", () -> session.isUnderWay() || write(""));
    answer = new CurrentAnswerReader(session, fingerprint, question.text());
    send(question.text(), fingerprint, answer);
    return answer.await();
  }

  @Override
  public ClipboardAnswer collect(RunFingerprint fingerprint) {
    ready(false);
    reopen(fingerprint);
    session.found(fingerprint);
    answer = new CurrentAnswerReader(session, fingerprint, "");
    return answer.await();
  }

  @Override
  public List<Choice> models() {
    ready(false);
    return settings.models();
  }

  @Override
  public boolean cancel() {
    CurrentAnswerReader ours = answer;
    return ours != null && window.read(screen -> AppWindow.pressed(ours.stopButton(screen)));
  }

  /** Waits for a usable window, and returns what the user has left in its composer. */
  private String ready(boolean pressNewThread) {
    Function<ScreenContents, Optional<String>> draft =
        screen -> {
          if (screen.isSignedOut()) {
            throw AppFailures.signedOut();
          }
          if (window.widen(screen)) {
            return Optional.empty();
          }
          Optional<String> typed = Optional.ofNullable(screen.composer).map(Element::value);
          if (pressNewThread && typed.isPresent()) {
            pressNewThread(screen);
          }
          return typed;
        };
    return window
        .await(session.timeouts.launch().dividedBy(2), draft)
        .orElseThrow(() -> AppFailures.layout("it has no box to type in"));
  }

  private void checkQuota(Question question) {
    if (!"0".equals(session.preferences.quota().get(question.mode().toString()))) {
      return;
    }
    if (question.mode() != Mode.SEARCH
        || question.model() != null
        || !session.preferences.plan().equals("none")) {
      throw AppFailures.quotaUsed("The app counts no " + question.mode() + " questions left.");
    }
    session.notes.add("The free plan has no Pro searches left, so this is a basic answer.");
  }

  private static boolean pressNewThread(ScreenContents screen) {
    if (!AppWindow.pressed(screen.anyButton(Label.NEW_THREAD))) {
      throw AppFailures.layout("it has no button for a new thread");
    }
    return true;
  }

  /** The press can do nothing, and the question would then join whatever thread is open. */
  private void awaitNewThread() {
    for (int tries = 1; !window.until(s -> s.composer != null && !showsThread(s)); tries++) {
      if (tries == TRIES) {
        throw AppFailures.layout("its button for a new thread leaves the old one open");
      }
      window.read(CurrentDriver::pressNewThread);
    }
  }

  /** A Copy button alone proves nothing, as one from an earlier thread can linger. */
  private static boolean showsThread(ScreenContents screen) {
    List<Element> texts = screen.all(e -> e.is(ScreenContents.TEXT));
    return screen.elements.stream()
        .anyMatch(e ->
            screen.says(e, Label.ANSWER_HEADING)
                || screen.says(e, Label.ANSWER_END)
                || screen.says(e, Label.ACTIVITY)
                || (screen.isButton(e, Label.COPY)
                    && texts.stream().anyMatch(screen.branch(e, screen.composer)::holds)));
  }

  /** Makes sure that the run's thread is open, by its title in the sidebar if need be. */
  private void reopen(RunFingerprint fingerprint) {
    boolean answered = fingerprint.has(Recorded.ANSWER);
    Predicate<ScreenContents> isOpen = new CurrentAnswerReader(session, fingerprint, "")::isShown;
    if (answered && window.read(isOpen::test)) {
      return;
    }
    int namesakes = window.read(screen -> titles(screen, fingerprint).size());
    // Until its answer is known, a thread is identified by its question alone.
    if (!answered && namesakes > 1) {
      throw Failure.setup(
          "The app has "
              + namesakes
              + " threads with this question, and pplx cannot tell them apart.",
          "Read the answer in the app, or ask again.");
    }
    if (!answered
        && (namesakes == 1 || session.lock.lastRun().equals(fingerprint.id()))
        && window.read(isOpen::test)) {
      return;
    }
    for (int i = 0; i < Math.min(namesakes, TRIES); i++) {
      int nth = i;
      window.press(s ->
          titles(s, fingerprint).stream().skip(nth).findFirst().map(CurrentSettings::pressable));
      if (window.until(isOpen)) {
        return;
      }
    }
    throw AppFailures.notOnScreen();
  }

  /** The innermost elements with the thread's title, among those outside the open thread. */
  private static List<Element> titles(ScreenContents screen, RunFingerprint fingerprint) {
    Element sidebar =
        screen.landmark == null ? null : screen.branch(screen.landmark, screen.composer);
    List<Element> found =
        sidebar == null
            ? List.of()
            : sidebar.flatten(_ -> false).stream()
                .filter(e -> fingerprint.matches(Recorded.TITLE, ScreenContents.words(e)))
                .toList();
    return found.stream().filter(e -> found.stream().filter(e::holds).count() == 1).toList();
  }

  private boolean write(String text) {
    for (int tries = 0; tries < TRIES; tries++) {
      type(text, _ -> {});
      if (window.until(screen -> holds(screen, text))) {
        return true;
      }
    }
    return false;
  }

  private void type(String text, Consumer<ScreenContents> before) {
    window.until(screen -> {
      if (screen.composer != null) {
        before.accept(screen);
        screen.composer.write(text);
      }
      return screen.composer != null;
    });
  }

  private static boolean holds(ScreenContents screen, String text) {
    return screen.composer != null
        && Text.oneLine(screen.composer.value()).equals(Text.oneLine(text));
  }

  /** Typing is repeated, as a redraw can lose it. Send is pressed once, whatever it returns. */
  private void send(String text, RunFingerprint fingerprint, CurrentAnswerReader expected) {
    for (int tries = 0; tries < TRIES; tries++) {
      type(text, expected::ignoreButtons);
      if (window.until(screen -> holds(screen, text) && pressSend(screen, fingerprint, expected))) {
        return;
      }
    }
    throw AppFailures.layout(
        window.read(screen -> holds(screen, text))
            ? "it has no send button"
            : "its box does not keep what is typed");
  }

  /** Checks the mode and the model in the same look as the press. */
  private boolean pressSend(
      ScreenContents screen, RunFingerprint fingerprint, CurrentAnswerReader expected) {
    int box = screen.elements.indexOf(screen.composer);
    Optional<Element> send =
        screen.composerControls().stream()
            .filter(e -> screen.isButton(e, Label.SEND) && screen.elements.indexOf(e) > box)
            .filter(e -> !e.get(Element.Attribute.ENABLED).equals("0"))
            .findFirst();
    if (send.isEmpty()) {
      return false;
    }
    if (!CurrentSettings.spendsNoCredits(screen)) {
      throw CurrentSettings.spendsCredits();
    }
    String model = CurrentSettings.model(screen);
    if (fingerprint.has(Recorded.MODEL) && !fingerprint.get(Recorded.MODEL).equals(model)) {
      throw AppFailures.cannot(
          "The app went back from " + fingerprint.get(Recorded.MODEL) + " to " + model + ".");
    }
    fingerprint.set(Recorded.MODEL, model);
    expected.sendsFrom(screen);
    session.stop.check();
    session.sending(fingerprint);
    return AppWindow.pressed(send);
  }
}
