package lib.desktop;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lib.core.Failure;
import lib.core.Mode;
import lib.mac.Element;
import org.jspecify.annotations.Nullable;

/**
 * Waits for the legacy app's answer and reads it. The app often leaves the question out of its
 * tree, so the answer is tied to it by continuity: it is the text that was seen being written, or
 * the first thread to replace the page from which the question was sent.
 */
final class LegacyAnswer {

  private static final int MAX_PAGES = 400;

  /** What one look showed. */
  private record View(String text, boolean busy, boolean copy, boolean home, boolean asked) {}

  private final Visit visit;
  private final Window window;
  private final Patience patience;
  private final Ticket ticket;
  private @Nullable Ticket earlier;
  private String earlierText = "";
  private String written = "";
  private boolean sawBusy;

  LegacyAnswer(Visit visit, Ticket ticket) {
    this.visit = visit;
    this.ticket = ticket;
    window = visit.window;
    patience = visit.patience;
  }

  /** Refuses unless the thread on screen ends with that run's answer. */
  void follow(Ticket run) {
    if (!run.has(Ticket.Key.ANSWER) || !endsWithAnswer(run, copyEnd())) {
      throw Trouble.notOnScreen();
    }
    earlier = run;
    earlierText = look().text();
  }

  Copied collect() {
    if (ticket.has(Ticket.Key.ANSWER)) {
      Copied copied = copyEnd();
      if (endsWithAnswer(ticket, copied)) {
        return copied;
      }
    } else if (visit.lock.lastRun().equals(ticket.id()) && page(false, View::asked)) {
      visit.found(ticket);
      return await();
    }
    throw Trouble.notOnScreen();
  }

  private static boolean endsWithAnswer(Ticket run, Copied copied) {
    return run.matches(Ticket.Key.ANSWER, copied.text());
  }

  Copied await() {
    Stopwatch unchanged = new Stopwatch();
    View last = null;
    boolean begun = false;
    while (true) {
      boolean settled = unchanged.passed(patience.settle().dividedBy(2));
      View now = look();
      if (!now.equals(last)) {
        unchanged.reset();
        settled = false;
        boolean writing = !now.home() && !now.text().isEmpty() && !now.text().equals(earlierText);
        visit.events.progress(writing ? "Writing the answer" : "Searching");
        begun |= sawBusy || writing;
      }
      last = now;
      if (begun && now.home()) {
        throw Trouble.leftScreen();
      }

      if (begun && !now.busy() && settled) {
        Optional<Copied> answer = read(now, unchanged.passed(patience.doubt()));
        if (answer.isPresent()) {
          return answer.get();
        }
      }
      giveUp(now, begun, unchanged);
      visit.stop.pause(patience.poll(unchanged));
    }
  }

  private void giveUp(View now, boolean begun, Stopwatch unchanged) {
    if (!now.busy() && unchanged.passed(patience.step())) {
      window.lookHarder();
      try {
        window.read(screen -> {
          if (!screen.has(Label.COPY)) {
            screen.throwComplaint(screen.elements);
          }
          return true;
        });
      } catch (Failure failure) {
        throw failure.kind() == Failure.Kind.INTERRUPTED ? failure : failure.spent(null);
      }
    }
    if (!begun && unchanged.passed(patience.launch())) {
      throw Trouble.notTaken().spent(null);
    }
    // The stop button stays through minutes of research that show no text.
    Duration limit = patience.silence(now.busy() ? Mode.RESEARCH : Mode.SEARCH);
    if (unchanged.passed(limit)) {
      throw Trouble.silent(limit);
    }
  }

  /** Empty if the answer is not there yet. */
  private Optional<Copied> read(View shown, boolean lastTry) {
    // In a longer thread, a button that is in view may be that of an earlier answer.
    boolean alone = !ticket.has(Ticket.Key.FOLLOWS);
    page(true, view -> view.busy() || (alone && view.copy()));
    View end = look();
    if (end.busy() || !end.copy()) {
      return Optional.empty();
    }
    Copied copied = Copied.parse(visit.copy(screen -> screen.button(Label.COPY)));
    boolean repeated = earlier != null && endsWithAnswer(earlier, copied);
    if (!look().equals(end) || (repeated && !(sawBusy && lastTry))) {
      return Optional.empty();
    }
    if (Stream.of(end.text(), shown.text(), written)
        .noneMatch(text -> Overlap.same(copied.text(), text))) {
      if (!lastTry) {
        return Optional.empty();
      }
      // What is in view is only a part, and the thread keeps the whole for another try.
      throw Failure.failed(
          "The app has the answer, but its copy button did not give it.", "Read it in the app.");
    }
    // What was seen being written can also be a research step, so the question has the last word.
    if (!written.isEmpty() && !Overlap.same(copied.text(), written) && !page(false, View::asked)) {
      throw Trouble.leftScreen();
    }
    if (repeated) {
      visit.notes.add("This is word for word the previous answer. Check the thread in the app.");
    }
    ticket.record(Ticket.Key.ANSWER, copied.text());
    visit.found(ticket);
    if (earlier != null && !extendsThread()) {
      visit.notes.add(
          "The app may have started a new thread, and answered without the earlier turns.");
    }
    return Optional.of(copied);
  }

  private boolean extendsThread() {
    String letters = Overlap.letters(earlierText);
    String ending = letters.substring(Math.max(0, letters.length() - 60));
    try {
      return page(false, view -> Overlap.letters(view.text()).contains(ending));
    } catch (Failure e) {
      return false;
    }
  }

  private Copied copyEnd() {
    page(true, view -> view.home() || view.busy());
    View end = look();
    return end.copy() && !end.busy()
        ? Copied.parse(visit.copy(screen -> screen.button(Label.COPY)))
        : new Copied("", List.of());
  }

  /** Scrolls until the view is the wanted one, or scrolling has stopped changing it. */
  private boolean page(boolean down, Predicate<View> wanted) {
    View now = look();
    for (int pages = 0, still = 0; !wanted.test(now) && pages < MAX_PAGES && still < 3; pages++) {
      View before = now;
      // The container can drop out of the tree for a moment.
      if (!window.until(patience.step().dividedBy(4), screen -> screen.scroll(down))) {
        return wanted.test(look());
      }
      // One tall text area reads the same from page to page, so only the button ends the way down.
      now =
          window
              .await(
                  patience.step().dividedBy(40),
                  screen -> Optional.of(view(screen)).filter(view -> !view.equals(before)))
              .orElse(before);
      still = now.equals(before) && (!down || now.copy() || pages >= 40) ? still + 1 : 0;
    }
    return wanted.test(now);
  }

  private View look() {
    return window.read(this::view);
  }

  private View view(Screen screen) {
    String text =
        screen.all(e -> e.is(Screen.TEXT_AREA)).stream()
            .map(Element::value)
            .filter(value -> !value.isBlank() && !ticket.matches(Ticket.Key.QUESTION, value))
            .collect(Collectors.joining("\n"));
    boolean asked =
        !screen
            .all(e -> ticket.matches(Ticket.Key.QUESTION, Screen.words(e)) && !e.is(Screen.BUTTON))
            .isEmpty();
    View view =
        new View(
            text, screen.has(Label.STOP), screen.has(Label.COPY), LegacyFlow.isHome(screen), asked);
    if (view.busy() && visit.isUnderWay()) {
      sawBusy = true;
      // In a follow-up, the earlier answer is in view too.
      written = earlier == null ? text : "";
    }
    return view;
  }
}
