package lib.desktop;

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

  /** Stands in place of the answer's digest when the answer was read off the screen. */
  private static final String NOT_COPIED = "not copied";

  /** What one look showed. */
  private record View(String text, boolean busy, boolean copy, boolean home, boolean asked) {}

  private final Visit visit;
  private final Window window;
  private final Patience patience;
  private final Ticket ticket;
  private final AnswerEnd end;
  private @Nullable Ticket earlier;
  private String earlierText = "";
  private String written = "";
  private boolean sawBusy;

  LegacyAnswer(Visit visit, Ticket ticket) {
    this.visit = visit;
    this.ticket = ticket;
    window = visit.window;
    patience = visit.patience;
    end = visit.watchForEnd(Mode.SEARCH);
  }

  /** Refuses unless the thread on screen ends with that run's answer. */
  void follow(Ticket run) {
    if (!run.has(Ticket.Key.ANSWER) || !isAtEnd(run, copyEnd())) {
      throw Trouble.notOnScreen();
    }
    earlier = run;
    earlierText = look().text();
  }

  Copied collect() {
    if (ticket.has(Ticket.Key.ANSWER)) {
      Copied copied = copyEnd();
      if (isAtEnd(ticket, copied)) {
        return visit.sparedClipboard() ? offScreen() : copied;
      }
    } else if (visit.lock.lastRun().equals(ticket.id()) && page(false, View::asked)) {
      visit.found(ticket);
      return await();
    }
    throw Trouble.notOnScreen();
  }

  private Copied copyEnd() {
    page(true, view -> view.home() || view.busy());
    View bottom = look();
    return bottom.copy() && !bottom.busy() ? copy(bottom) : new Copied("", List.of());
  }

  /** Whether the thread ends with that run's answer, given what {@link #copyEnd} gave. */
  private boolean isAtEnd(Ticket run, Copied copied) {
    return visit.sparedClipboard() ? run.matchesEnding(look().text()) : isAnswerOf(run, copied);
  }

  /** An answer that was read off the screen is known by its ending alone. */
  private static boolean isAnswerOf(Ticket run, Copied copied) {
    return run.get(Ticket.Key.ANSWER).equals(NOT_COPIED)
        ? run.matchesEnding(copied.text())
        : run.matches(Ticket.Key.ANSWER, copied.text());
  }

  Copied await() {
    end.restart();
    boolean begun = false;
    while (true) {
      boolean due = end.isCopyDue();
      View now = look();
      if (track(now)) {
        boolean writing = !now.home() && !now.text().isEmpty() && !now.text().equals(earlierText);
        visit.events.progress(writing ? "Writing the answer" : "Searching");
        begun |= sawBusy || writing;
      }
      if (begun && now.home()) {
        throw Trouble.leftScreen();
      }
      if (begun && due && end.isCopyDue()) {
        Optional<Copied> answer = read(now);
        if (answer.isPresent()) {
          return answer.get();
        }
      }
      giveUp(now, begun);
      end.pause(visit.stop);
    }
  }

  /** Tells {@link #end} what a look showed, and says whether that is a change. */
  private boolean track(View view) {
    BusyControl.Sign idle = sawBusy ? BusyControl.Sign.GONE : BusyControl.Sign.NONE;
    return end.saw(view, view.busy() ? BusyControl.Sign.BUSY : idle);
  }

  /** Throws once it is clear that no answer will come. */
  private void giveUp(View now, boolean begun) {
    if (!now.busy() && end.isStillFor(patience.step())) {
      window.lookHarder();
      window.read(screen -> {
        if (!screen.has(Label.COPY)) {
          screen.throwComplaint(screen.elements);
        }
        return true;
      });
    }
    if (!begun && end.isStillFor(patience.launch())) {
      throw Trouble.notTaken().spent(null);
    }
    end.checkSilence();
  }

  /** Copies the answer. Empty if it is too early to tell whether that is all of it. */
  private Optional<Copied> read(View shown) {
    // In a longer thread, a button that is in view may be that of an earlier answer.
    boolean alone = !ticket.has(Ticket.Key.FOLLOWS);
    page(true, view -> view.busy() || (alone && view.copy()));
    View bottom = look();
    track(bottom);
    if (bottom.busy() || !bottom.copy()) {
      return Optional.empty();
    }
    Copied copied = copy(bottom);
    boolean fits =
        Stream.of(bottom.text(), shown.text(), written)
            .anyMatch(text -> Overlap.same(copied.text(), text));
    boolean repeated = earlier != null && isAtEnd(earlier, copied);
    boolean confirmed = end.isCopyDue() && end.confirms(copied);
    if (!confirmed || track(look())) {
      if (fits && !repeated) {
        visit.events.preview(copied.text());
      }
      return Optional.empty();
    }
    if ((repeated || !fits) && end.trustsControl()) {
      end.doubt();
      return Optional.empty();
    }
    if (repeated && !sawBusy) {
      return Optional.empty();
    }
    if (!fits && !visit.sparedClipboard()) {
      // The thread keeps the answer, and a later copy gives it with its sources.
      throw Failure.failed(
          "The app has the answer, but its copy button did not give it.", "Read it in the app.");
    }
    return Optional.of(accept(fits ? copied : offScreen(), fits, repeated));
  }

  private Copied accept(Copied copied, boolean wasCopied, boolean repeated) {
    // The text seen earlier may have been a research step. If so, the question is still above it.
    if (!written.isEmpty() && !Overlap.same(copied.text(), written) && !page(false, View::asked)) {
      throw Trouble.leftScreen();
    }
    if (repeated) {
      visit.notes.add("This is word for word the previous answer. Check the thread in the app.");
    }
    if (wasCopied) {
      ticket.record(Ticket.Key.ANSWER, copied.text());
    } else {
      ticket.set(Ticket.Key.ANSWER, NOT_COPIED);
    }
    ticket.recordEnding(copied.text());
    visit.found(ticket);
    if (earlier != null && !extendsThread()) {
      visit.notes.add(
          "The app may have started a new thread, and answered without the earlier turns.");
    }
    return copied;
  }

  private boolean extendsThread() {
    String ending = Overlap.lastLetters(earlierText, 60);
    try {
      return page(false, view -> Overlap.letters(view.text()).contains(ending));
    } catch (Failure e) {
      return false;
    }
  }

  private Copied copy(View shown) {
    return visit.copy(shown.text(), screen -> screen.button(Label.COPY));
  }

  /** Reads the last answer from its end upwards, a page at a time. */
  private Copied offScreen() {
    LegacyPages pages = new LegacyPages(ticket);
    page(false, _ -> window.read(pages::addAbove));
    return visit.offScreen(pages.paragraphs());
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
