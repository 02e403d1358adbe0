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
import lib.mac.Element;
import org.jspecify.annotations.Nullable;

/** The current app: everything is a press or a write, so it never needs the focus or a key. */
final class CurrentFlow implements Flow {
  private static final int TRIES = 3;

  private final Visit visit;
  private final Window window;
  private final CurrentSettings settings;
  private @Nullable CurrentAnswer answer;

  CurrentFlow(Visit visit) {
    this.visit = visit;
    window = visit.window;
    settings = new CurrentSettings(visit);
  }

  @Override
  public Copied ask(Question question, Ticket ticket, @Nullable Ticket earlier) {
    checkQuota(question);
    String draft = ready(earlier == null);
    if (!draft.isEmpty()) {
      visit.afterwards("unsent text", () -> write(draft));
    }
    if (earlier == null) {
      awaitNewThread();
    } else {
      reopen(earlier);
    }
    settings.chooseMode(question.mode());
    if (question.model() != null) {
      ticket.set(Ticket.Key.MODEL, settings.chooseModel(question.model()));
    }
    new SourceMenu(visit).apply(question, ticket, earlier != null);
    visit.afterwards("unsent text", () -> visit.isUnderWay() || write(""));
    answer = new CurrentAnswer(visit, ticket, question.text());
    send(question.text(), ticket, answer);
    return answer.await();
  }

  @Override
  public Copied collect(Ticket ticket) {
    ready(false);
    reopen(ticket);
    visit.found(ticket);
    answer = new CurrentAnswer(visit, ticket, "");
    return answer.await();
  }

  @Override
  public List<Choice> models() {
    ready(false);
    return settings.models();
  }

  @Override
  public boolean cancel() {
    CurrentAnswer ours = answer;
    return ours != null && window.read(screen -> Window.pressed(ours.stopButton(screen)));
  }

  /** Waits for a usable window, and returns what the user has left in its composer. */
  private String ready(boolean pressNewThread) {
    Function<Screen, Optional<String>> draft =
        screen -> {
          if (screen.isSignedOut()) {
            throw Trouble.signedOut();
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
        .await(visit.patience.launch().dividedBy(2), draft)
        .orElseThrow(() -> Trouble.layout("it has no box to type in"));
  }

  private void checkQuota(Question question) {
    if (!"0".equals(visit.preferences.quota().get(question.mode().toString()))) {
      return;
    }
    if (question.mode() != Mode.SEARCH
        || question.model() != null
        || !visit.preferences.plan().equals("none")) {
      throw Trouble.quotaUsed("The app counts no " + question.mode() + " questions left.");
    }
    visit.notes.add("The free plan has no Pro searches left, so this is a basic answer.");
  }

  private static boolean pressNewThread(Screen screen) {
    if (!Window.pressed(screen.anyButton(Label.NEW_THREAD))) {
      throw Trouble.layout("it has no button for a new thread");
    }
    return true;
  }

  /** The press can do nothing, and the question would then join whatever thread is open. */
  private void awaitNewThread() {
    for (int tries = 1; !window.until(s -> s.composer != null && !showsThread(s)); tries++) {
      if (tries == TRIES) {
        throw Trouble.layout("its button for a new thread leaves the old one open");
      }
      window.read(CurrentFlow::pressNewThread);
    }
  }

  /** A Copy button alone proves nothing, as one from an earlier thread can linger. */
  private static boolean showsThread(Screen screen) {
    List<Element> texts = screen.all(e -> e.is(Screen.TEXT));
    return screen.elements.stream()
        .anyMatch(e ->
            screen.says(e, Label.ANSWER_HEADING)
                || screen.says(e, Label.ANSWER_END)
                || screen.says(e, Label.ACTIVITY)
                || (screen.isButton(e, Label.COPY)
                    && texts.stream().anyMatch(screen.branch(e, screen.composer)::holds)));
  }

  /** Makes sure that the run's thread is open, by its title in the sidebar if need be. */
  private void reopen(Ticket ticket) {
    boolean answered = ticket.has(Ticket.Key.ANSWER);
    Predicate<Screen> isOpen = new CurrentAnswer(visit, ticket, "")::isShown;
    if (answered && window.read(isOpen::test)) {
      return;
    }
    int namesakes = window.read(screen -> titles(screen, ticket).size());
    // Until the answer is known, only the question tells the thread, and it may have been asked
    // twice.
    if (!answered && namesakes > 1) {
      throw Failure.setup(
          "The app has "
              + namesakes
              + " threads with this question, and pplx cannot tell them apart.",
          "Read the answer in the app, or ask again.");
    }
    if (!answered
        && (namesakes == 1 || visit.lock.lastRun().equals(ticket.id()))
        && window.read(isOpen::test)) {
      return;
    }
    for (int i = 0; i < Math.min(namesakes, TRIES); i++) {
      int nth = i;
      window.press(
          s -> titles(s, ticket).stream().skip(nth).findFirst().map(CurrentSettings::pressable));
      if (window.until(isOpen)) {
        return;
      }
    }
    throw Trouble.notOnScreen();
  }

  /** The innermost elements with the thread's title, among those outside the open thread. */
  private static List<Element> titles(Screen screen, Ticket ticket) {
    Element sidebar =
        screen.landmark == null ? null : screen.branch(screen.landmark, screen.composer);
    List<Element> found =
        sidebar == null
            ? List.of()
            : sidebar.flatten(_ -> false).stream()
                .filter(e -> ticket.matches(Ticket.Key.TITLE, Screen.words(e)))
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

  private void type(String text, Consumer<Screen> before) {
    window.until(screen -> {
      if (screen.composer != null) {
        before.accept(screen);
        screen.composer.write(text);
      }
      return screen.composer != null;
    });
  }

  private static boolean holds(Screen screen, String text) {
    return screen.composer != null
        && Text.oneLine(screen.composer.value()).equals(Text.oneLine(text));
  }

  /** A write can vanish on a redraw, so it is repeated. The press never is, whatever it returns. */
  private void send(String text, Ticket ticket, CurrentAnswer expected) {
    for (int tries = 0; tries < TRIES; tries++) {
      type(text, expected::ignoreButtons);
      if (window.until(screen -> holds(screen, text) && pressSend(screen, ticket, expected))) {
        return;
      }
    }
    throw Trouble.layout(
        window.read(screen -> holds(screen, text))
            ? "it has no send button"
            : "its box does not keep what is typed");
  }

  /** Checks the mode and the model in the same look as the press. */
  private boolean pressSend(Screen screen, Ticket ticket, CurrentAnswer expected) {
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
    if (ticket.has(Ticket.Key.MODEL) && !ticket.get(Ticket.Key.MODEL).equals(model)) {
      throw Trouble.cannot(
          "The app went back from " + ticket.get(Ticket.Key.MODEL) + " to " + model + ".");
    }
    ticket.set(Ticket.Key.MODEL, model);
    expected.sendsFrom(screen);
    visit.stop.check();
    visit.sending(ticket);
    return Window.pressed(send);
  }
}
