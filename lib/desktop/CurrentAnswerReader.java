package lib.desktop;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lib.desktop.RunFingerprint.Recorded;
import lib.mac.Element;
import org.jspecify.annotations.Nullable;

/** Waits until the current app's answer to one question is whole, and reads it. */
final class CurrentAnswerReader {

  private static final int PARAGRAPH = 60;

  private final AppSession session;
  private final AppWindow window;
  private final AppTimeouts timeouts;
  private final RunFingerprint fingerprint;
  private final String question;
  private final String firstLine;
  private final Set<String> paragraphs = new HashSet<>();
  private final BusyControl busy;
  private final AnswerEnd end;
  private final SourcesPanel panel;
  private @Nullable Set<String> textsBefore;
  private String lastText = "";
  private BusyControl.Sign lastSign = BusyControl.Sign.NONE;
  private boolean seen;
  private int buttonsBefore;
  private boolean onlyOldButtons;

  /** Pass an empty question when collecting, where only its digest is known. */
  CurrentAnswerReader(AppSession session, RunFingerprint fingerprint, String question) {
    this.session = session;
    this.fingerprint = fingerprint;
    this.question = TextOverlap.letters(question);
    firstLine = TextOverlap.letters(question.strip().lines().findFirst().orElse(""));
    window = session.window;
    timeouts = session.timeouts;
    busy = new BusyControl(session.labels);
    end = session.watchForEnd(fingerprint.mode());
    panel = new SourcesPanel(session, this::find, this::isShown);
  }

  /** A question may be drawn without its markup, cut short, or as one text for each line. */
  private boolean isQuestion(String shown) {
    String start = TextOverlap.letters(shown);
    return (!start.isEmpty() && (start.equals(question) || start.equals(firstLine)))
        || (start.length() >= PARAGRAPH && question.startsWith(start))
        || fingerprint.matches(Recorded.QUESTION, shown)
        || fingerprint.matches(Recorded.SHOWN, shown);
  }

  /** Notes what is on screen just before the question goes out, none of which can be its answer. */
  void sendsFrom(ScreenContents screen) {
    fingerprint.set(Recorded.REPEATS, "" + ShownTurn.timesAnswered(screen, this::isQuestion));
    buttonsBefore = buttons(screen);
    ignoreButtons(screen);
    textsBefore = screen.elements.stream().map(ScreenContents::words).collect(Collectors.toSet());
  }

  /** Notes the buttons of an idle composer, which differ with and without text in it. */
  void ignoreButtons(ScreenContents screen) {
    busy.ignore(labels(screen.composerButtons().stream()));
  }

  private static Set<String> labels(Stream<Element> buttons) {
    return buttons.map(Element::label).collect(Collectors.toSet());
  }

  /** In a window without groups, the answer's own buttons are beside the composer too. */
  private static Stream<Element> composerButtons(ScreenContents screen, ShownTurn turn) {
    return screen.composerButtons().stream().filter(e -> !turn.parts().contains(e));
  }

  Optional<Element> stopButton(ScreenContents screen) {
    return find(screen).stream()
        .flatMap(turn -> composerButtons(screen, turn))
        .filter(e -> screen.isButton(e, Label.STOP))
        .findFirst();
  }

  /**
   * Whether the text has appeared since the question was sent. When collecting, that is unknown, so
   * any text counts as new if the answer's digest is there to check it.
   */
  private boolean isNew(String text) {
    return textsBefore == null ? fingerprint.has(Recorded.ANSWER) : !textsBefore.contains(text);
  }

  Optional<ShownTurn> find(ScreenContents screen) {
    return ShownTurn.find(screen, this::isQuestion, fingerprint.repeats(), this::isNew)
        .or(() -> ShownTurn.resume(screen, paragraphs));
  }

  /** Whether the question is on screen and, for a finished run, has that run's answer. */
  boolean isShown(ScreenContents screen) {
    return find(screen)
        .filter(e ->
            !fingerprint.has(Recorded.ANSWER)
                || fingerprint.matches(Recorded.ANSWER, ending(e))
                || fingerprint.matchesEnding(e.text()))
        .isPresent();
  }

  private static String ending(ShownTurn turn) {
    return turn.body().isEmpty() ? "" : turn.body().getLast();
  }

  ClipboardAnswer await() {
    end.restart();
    while (true) {
      boolean due = end.isCopyDue();
      ShownTurn now = window.read(this::observe).orElse(null);
      if (due && end.isCopyDue() && now != null && isOffered(now)) {
        Optional<ClipboardAnswer> answer = read(now);
        if (answer.isPresent()) {
          fingerprint.record(Recorded.ANSWER, ending(now));
          // The tree may still lack the end of the answer, and will look different once it has it.
          fingerprint.recordEnding(answer.get().text());
          session.found(fingerprint);
          return answer.get().sources().isEmpty()
              ? new ClipboardAnswer(answer.get().text(), panel.read())
              : answer.get();
        }
      }
      end.pause(session.stop);
    }
  }

  private boolean isOffered(ShownTurn turn) {
    return turn.hasCopy() && !onlyOldButtons;
  }

  private static int buttons(ScreenContents screen) {
    return screen.all(e -> screen.isButton(e, Label.COPY)).size();
  }

  /** Presses a Copy button, counted from the last one under the question. */
  private ClipboardAnswer copy(ShownTurn shown, int fromEnd) {
    return session.copy(
        shown.text(),
        screen ->
            find(screen).flatMap(e -> e.copies().reversed().stream().skip(fromEnd).findFirst()));
  }

  private static boolean isAnother(ClipboardAnswer copied, ShownTurn shown) {
    return !copied.text().isEmpty() && !TextOverlap.same(copied.text(), shown.text());
  }

  /** Notes what has changed, and throws once it is clear that no answer will come. */
  private Optional<ShownTurn> observe(ScreenContents screen) {
    Optional<ShownTurn> found = find(screen);
    if (!seen && found.isEmpty()) {
      window.widen(screen);
    }
    boolean changed = track(screen, found);
    if (found.isEmpty()) {
      if (!seen && end.isStillFor(timeouts.step())) {
        screen.throwComplaint(screen.elements);
      }
      if (end.isStillFor(seen ? timeouts.step() : timeouts.launch())) {
        throw seen ? AppFailures.leftScreen() : AppFailures.notTaken().spent(null);
      }
      return found;
    }
    ShownTurn turn = found.get();
    if (!seen && !fingerprint.matches(Recorded.QUESTION, turn.asked())) {
      fingerprint.record(Recorded.SHOWN, turn.asked());
      session.found(fingerprint);
    }
    seen = true;
    paragraphs.clear();
    turn.body().stream().filter(text -> text.length() >= PARAGRAPH).forEach(paragraphs::add);
    if (changed) {
      report(screen, turn);
    }
    if ((end.isBusy() || !isOffered(turn)) && end.isStillFor(timeouts.step())) {
      // An answer can pause after words that sound like a complaint.
      if (!end.isBusy() && end.isStillFor(timeouts.still())) {
        screen.throwComplaint(turn.parts());
      }
      screen.popup().ifPresent(popup -> screen.throwComplaint(popup.flatten(_ -> false)));
      // The button may exist only while the end of the answer is in view.
      screen.scroll(true);
      end.checkSilence();
    }
    return found;
  }

  /** Tells {@link #end} what a look showed, and says whether that is a change. */
  private boolean track(ScreenContents screen, Optional<ShownTurn> found) {
    if (found.isPresent()) {
      ShownTurn turn = found.get();
      String text = turn.text() + String.join("", turn.rest());
      boolean grew = text.length() > lastText.length();
      // The busy control has gone, yet the text grows and has no Copy button: it marks no end.
      if (grew && end.trustsControl() && !turn.hasCopy()) {
        end.doubt();
      }
      lastText = text;
      lastSign = busy.saw(labels(composerButtons(screen, turn)), grew);
    }
    boolean changed = end.saw(found.map(ShownTurn::state).orElse(List.of()), lastSign);
    onlyOldButtons &= !changed;
    return changed;
  }

  private void report(ScreenContents screen, ShownTurn turn) {
    if (turn.body().isEmpty()) {
      session.events.progress(turn.activity().isEmpty() ? "Searching" : turn.activity());
    } else {
      session.events.progress("Writing the answer");
      // Without the heading, these could still be the titles that follow ours in the sidebar.
      if (turn.parts().stream().anyMatch(part -> screen.says(part, Label.ANSWER_HEADING))) {
        session.events.preview(turn.text());
      }
    }
  }

  /** Copies the answer. Empty if it is too early to tell whether that is all of it. */
  private Optional<ClipboardAnswer> read(ShownTurn shown) {
    ClipboardAnswer first = copy(shown, 0);
    ClipboardAnswer copied =
        isAnother(first, shown) && shown.copies().size() > 1 ? copy(shown, 1) : first;
    if (!end.confirms(copied)) {
      if (!isAnother(copied, shown) && copied.text().length() >= shown.text().length()) {
        session.events.preview(copied.text());
      }
      return Optional.empty();
    }
    boolean waitedLong = !end.trustsControl();
    // The text may have grown during the copy, or the busy control may have come back.
    BusyControl.Sign signBefore = lastSign;
    Optional<List<Object>> stateAfter = window.read(this::observe).map(ShownTurn::state);
    if (lastSign != signBefore || !stateAfter.equals(Optional.of(shown.state()))) {
      return Optional.empty();
    }
    String text = shown.text();
    // A code block's button copies only the code, and a lingering one copies another thread.
    boolean whole =
        !copied.sources().isEmpty()
            || (waitedLong
                ? TextOverlap.share(text, copied.text()) >= 0.6
                : isPlainlyWhole(copied, shown));
    if (whole && TextOverlap.same(copied.text(), text)) {
      if (shown.rest().stream()
          .anyMatch(
              more -> more.length() >= PARAGRAPH && TextOverlap.share(more, copied.text()) < 0.6)) {
        session.notes.add(
            "The app shows more text below what it copied, so this may be incomplete.");
      }
      return Optional.of(copied);
    }
    // A button that was there before the question says nothing of whether its answer has ended.
    onlyOldButtons =
        waitedLong
            && isAnother(first, shown)
            && window.read(screen -> buttons(screen) <= buttonsBefore);
    end.doubt();
    if (!waitedLong || onlyOldButtons) {
      return Optional.empty();
    }
    return Optional.of(
        session.offScreen(Stream.concat(shown.body().stream(), shown.rest().stream()).toList()));
  }

  /**
   * Whether a copy that lists no sources can be taken after the short wait. A tree that lags may
   * show a code block and nothing else, so it must also have the answer's Sources button.
   */
  private boolean isPlainlyWhole(ClipboardAnswer copied, ShownTurn shown) {
    return window.read(screen -> panel.button(screen, Label.CITATIONS).isPresent())
        && TextOverlap.share(shown.text(), copied.text()) >= 0.9
        && TextOverlap.share(shown.body().getFirst(), copied.text()) >= 0.6;
  }
}
