package lib.desktop;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lib.core.Failure;
import lib.core.Mode;
import lib.desktop.RunFingerprint.Recorded;
import lib.mac.Element;
import org.jspecify.annotations.Nullable;

/**
 * Waits for the legacy app's answer and reads it. The app often leaves the question out of its
 * tree, so the answer is tied to it by continuity: it is the text that was seen being written, or
 * the first thread to replace the page from which the question was sent.
 */
final class LegacyAnswerReader {

  private static final int MAX_PAGES = 400;

  /** Stands in place of the answer's digest when the answer was read off the screen. */
  private static final String NOT_COPIED = "not copied";

  /** What one look showed. */
  private record PageView(String text, boolean busy, boolean copy, boolean home, boolean asked) {}

  private final AppSession session;
  private final AppWindow window;
  private final AppTimeouts timeouts;
  private final RunFingerprint fingerprint;
  private final AnswerEnd end;
  private @Nullable RunFingerprint earlier;
  private String earlierText = "";
  private String written = "";
  private boolean sawBusy;

  LegacyAnswerReader(AppSession session, RunFingerprint fingerprint) {
    this.session = session;
    this.fingerprint = fingerprint;
    window = session.window;
    timeouts = session.timeouts;
    end = session.watchForEnd(Mode.SEARCH);
  }

  /** Refuses unless the thread on screen ends with that run's answer. */
  void follow(RunFingerprint run) {
    if (!run.has(Recorded.ANSWER) || !isAtEnd(run, copyEnd())) {
      throw AppFailures.notOnScreen();
    }
    earlier = run;
    earlierText = look().text();
  }

  ClipboardAnswer collect() {
    if (fingerprint.has(Recorded.ANSWER)) {
      ClipboardAnswer copied = copyEnd();
      if (isAtEnd(fingerprint, copied)) {
        return session.sparedClipboard() ? offScreen() : copied;
      }
    } else if (session.lock.lastRun().equals(fingerprint.id()) && page(false, PageView::asked)) {
      session.found(fingerprint);
      return await();
    }
    throw AppFailures.notOnScreen();
  }

  private ClipboardAnswer copyEnd() {
    page(true, view -> view.home() || view.busy());
    PageView bottom = look();
    return bottom.copy() && !bottom.busy() ? copy(bottom) : new ClipboardAnswer("", List.of());
  }

  /** Whether the thread ends with that run's answer, given what {@link #copyEnd} gave. */
  private boolean isAtEnd(RunFingerprint run, ClipboardAnswer copied) {
    return session.sparedClipboard() ? run.matchesEnding(look().text()) : isAnswerOf(run, copied);
  }

  /** An answer that was read off the screen is known by its ending alone. */
  private static boolean isAnswerOf(RunFingerprint run, ClipboardAnswer copied) {
    return run.get(Recorded.ANSWER).equals(NOT_COPIED)
        ? run.matchesEnding(copied.text())
        : run.matches(Recorded.ANSWER, copied.text());
  }

  ClipboardAnswer await() {
    end.restart();
    boolean begun = false;
    while (true) {
      boolean due = end.isCopyDue();
      PageView now = look();
      if (track(now)) {
        boolean writing = !now.home() && !now.text().isEmpty() && !now.text().equals(earlierText);
        session.events.progress(writing ? "Writing the answer" : "Searching");
        begun |= sawBusy || writing;
      }
      if (begun && now.home()) {
        throw AppFailures.leftScreen();
      }
      if (begun && due && end.isCopyDue()) {
        Optional<ClipboardAnswer> answer = read(now);
        if (answer.isPresent()) {
          return answer.get();
        }
      }
      giveUp(now, begun);
      end.pause(session.stop);
    }
  }

  /** Tells {@link #end} what a look showed, and says whether that is a change. */
  private boolean track(PageView view) {
    BusyControl.Sign idle = sawBusy ? BusyControl.Sign.GONE : BusyControl.Sign.NONE;
    return end.saw(view, view.busy() ? BusyControl.Sign.BUSY : idle);
  }

  /** Throws once it is clear that no answer will come. */
  private void giveUp(PageView now, boolean begun) {
    if (!now.busy() && end.isStillFor(timeouts.step())) {
      window.lookHarder();
      window.read(screen -> {
        // An answer can pause after words that sound like a complaint.
        if (!screen.has(Label.COPY) && end.isStillFor(timeouts.still())) {
          screen.throwComplaint(screen.elements);
        }
        return true;
      });
    }
    if (!begun && end.isStillFor(timeouts.launch())) {
      throw AppFailures.notTaken().spent(null);
    }
    end.checkSilence();
  }

  /** Copies the answer. Empty if it is too early to tell whether that is all of it. */
  private Optional<ClipboardAnswer> read(PageView shown) {
    // In a longer thread, a button that is in view may be that of an earlier answer.
    boolean alone = !fingerprint.has(Recorded.FOLLOWS);
    page(true, view -> view.busy() || (alone && view.copy()));
    PageView bottom = look();
    track(bottom);
    if (bottom.busy() || !bottom.copy()) {
      return Optional.empty();
    }
    ClipboardAnswer copied = copy(bottom);
    boolean fits =
        Stream.of(bottom.text(), shown.text(), written)
            .anyMatch(text -> TextOverlap.same(copied.text(), text));
    boolean repeated = earlier != null && isAtEnd(earlier, copied);
    boolean confirmed = end.isCopyDue() && end.confirms(copied);
    if (!confirmed || track(look())) {
      if (fits && !repeated) {
        session.events.preview(copied.text());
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
    if (!fits && !session.sparedClipboard()) {
      // The thread keeps the answer, and a later copy gives it with its sources.
      throw Failure.failed(
          "The app has the answer, but its copy button did not give it.", "Read it in the app.");
    }
    return Optional.of(accept(fits ? copied : offScreen(), fits, repeated));
  }

  private ClipboardAnswer accept(ClipboardAnswer copied, boolean wasCopied, boolean repeated) {
    // The text seen earlier may have been a research step. If so, the question is still above it.
    if (!written.isEmpty()
        && !TextOverlap.same(copied.text(), written)
        && !page(false, PageView::asked)) {
      throw AppFailures.leftScreen();
    }
    if (repeated) {
      session.notes.add("This is word for word the previous answer. Check the thread in the app.");
    }
    if (wasCopied) {
      fingerprint.record(Recorded.ANSWER, copied.text());
    } else {
      fingerprint.set(Recorded.ANSWER, NOT_COPIED);
    }
    fingerprint.recordEnding(copied.text());
    session.found(fingerprint);
    if (earlier != null && !extendsThread()) {
      session.notes.add(
          "The app may have started a new thread, and answered without the earlier turns.");
    }
    return copied;
  }

  private boolean extendsThread() {
    String ending = TextOverlap.lastLetters(earlierText, 60);
    try {
      return page(false, view -> TextOverlap.letters(view.text()).contains(ending));
    } catch (Failure e) {
      return false;
    }
  }

  private ClipboardAnswer copy(PageView shown) {
    return session.copy(shown.text(), screen -> screen.button(Label.COPY));
  }

  /** Reads the last answer from its end upwards, a page at a time. */
  private ClipboardAnswer offScreen() {
    LegacyPages pages = new LegacyPages(fingerprint);
    page(false, _ -> window.read(pages::addAbove));
    return session.offScreen(pages.paragraphs());
  }

  /** Scrolls until the view is the wanted one, or scrolling has stopped changing it. */
  private boolean page(boolean down, Predicate<PageView> wanted) {
    PageView now = look();
    for (int pages = 0, still = 0; !wanted.test(now) && pages < MAX_PAGES && still < 3; pages++) {
      PageView before = now;
      // The container can drop out of the tree for a moment.
      if (!window.until(timeouts.step().dividedBy(4), screen -> screen.scroll(down))) {
        return wanted.test(look());
      }
      // A tall text area reads the same on every page, so go on down until Copy is in view.
      now =
          window
              .await(
                  timeouts.step().dividedBy(40),
                  screen -> Optional.of(view(screen)).filter(view -> !view.equals(before)))
              .orElse(before);
      still = now.equals(before) && (!down || now.copy() || pages >= 40) ? still + 1 : 0;
    }
    return wanted.test(now);
  }

  private PageView look() {
    return window.read(this::view);
  }

  private PageView view(ScreenContents screen) {
    String text =
        screen.all(e -> e.is(ScreenContents.TEXT_AREA)).stream()
            .map(Element::value)
            .filter(value -> !value.isBlank() && !fingerprint.matches(Recorded.QUESTION, value))
            .collect(Collectors.joining("\n"));
    boolean asked =
        !screen
            .all(e ->
                fingerprint.matches(Recorded.QUESTION, ScreenContents.words(e))
                    && !e.is(ScreenContents.BUTTON))
            .isEmpty();
    PageView view =
        new PageView(
            text,
            screen.has(Label.STOP),
            screen.has(Label.COPY),
            LegacyDriver.isHome(screen),
            asked);
    if (view.busy() && session.isUnderWay()) {
      sawBusy = true;
      // In a follow-up, the earlier answer is in view too.
      written = earlier == null ? text : "";
    }
    return view;
  }
}
