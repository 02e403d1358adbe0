package lib.desktop;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lib.core.Citation;
import lib.core.Sources;
import lib.core.Text;
import lib.mac.Element;
import org.jspecify.annotations.Nullable;

/** Waits until the current app's answer to one question is whole, and reads it. */
final class CurrentAnswer {

  private static final int PARAGRAPH = 60;

  private final Visit visit;
  private final Window window;
  private final Patience patience;
  private final Ticket ticket;
  private final String question;
  private final String firstLine;
  private final Set<String> paragraphs = new HashSet<>();
  private final BusyControl busy;
  private final AnswerEnd end;
  private @Nullable Set<String> textsBefore;
  private String lastText = "";
  private BusyControl.Sign lastSign = BusyControl.Sign.NONE;
  private boolean seen;
  private int buttonsBefore;
  private boolean onlyOldButtons;

  /** The question is empty where only its digest is known. */
  CurrentAnswer(Visit visit, Ticket ticket, String question) {
    this.visit = visit;
    this.ticket = ticket;
    this.question = Overlap.letters(question);
    firstLine = Overlap.letters(question.strip().lines().findFirst().orElse(""));
    window = visit.window;
    patience = visit.patience;
    busy = new BusyControl(visit.labels);
    end = visit.watchForEnd(ticket.mode());
  }

  /** A question may be drawn without its markup, cut short, or as one text for each line. */
  private boolean isQuestion(String shown) {
    String start = Overlap.letters(shown);
    return (!start.isEmpty() && (start.equals(question) || start.equals(firstLine)))
        || (start.length() >= PARAGRAPH && question.startsWith(start))
        || ticket.matches(Ticket.Key.QUESTION, shown)
        || ticket.matches(Ticket.Key.SHOWN, shown);
  }

  /** Notes what is on screen just before the question goes out, none of which can be its answer. */
  void sendsFrom(Screen screen) {
    ticket.set(Ticket.Key.REPEATS, "" + Exchange.timesAnswered(screen, this::isQuestion));
    buttonsBefore = buttons(screen);
    ignoreButtons(screen);
    textsBefore = screen.elements.stream().map(Screen::words).collect(Collectors.toSet());
  }

  /** Notes the buttons of an idle composer, which differ with and without text in it. */
  void ignoreButtons(Screen screen) {
    busy.ignore(labels(screen.composerButtons().stream()));
  }

  private static Set<String> labels(Stream<Element> buttons) {
    return buttons.map(Element::label).collect(Collectors.toSet());
  }

  /** In a window without groups, the answer's own buttons are beside the composer too. */
  private static Stream<Element> composerButtons(Screen screen, Exchange exchange) {
    return screen.composerButtons().stream().filter(e -> !exchange.parts().contains(e));
  }

  Optional<Element> stopButton(Screen screen) {
    return find(screen).stream()
        .flatMap(exchange -> composerButtons(screen, exchange))
        .filter(e -> screen.isButton(e, Label.STOP))
        .findFirst();
  }

  /**
   * Whether the text has appeared since the question was sent. When collecting, that is unknown, so
   * any text counts as new if the answer's digest is there to check it.
   */
  private boolean isNew(String text) {
    return textsBefore == null ? ticket.has(Ticket.Key.ANSWER) : !textsBefore.contains(text);
  }

  Optional<Exchange> find(Screen screen) {
    return Exchange.find(screen, this::isQuestion, ticket.repeats(), this::isNew)
        .or(() -> Exchange.resume(screen, paragraphs));
  }

  /** Whether the question is on screen, with the answer that it had if it had one. */
  boolean isShown(Screen screen) {
    return find(screen)
        .filter(e ->
            !ticket.has(Ticket.Key.ANSWER)
                || ticket.matches(Ticket.Key.ANSWER, ending(e))
                || ticket.matchesEnding(e.text()))
        .isPresent();
  }

  private static String ending(Exchange exchange) {
    return exchange.body().isEmpty() ? "" : exchange.body().getLast();
  }

  Copied await() {
    end.restart();
    while (true) {
      boolean due = end.isCopyDue();
      Exchange now = window.read(this::observe).orElse(null);
      if (due && end.isCopyDue() && now != null && isOffered(now)) {
        Optional<Copied> answer = read(now);
        if (answer.isPresent()) {
          ticket.record(Ticket.Key.ANSWER, ending(now));
          // The tree may still lack the end of the answer, and will look different once it has it.
          ticket.recordEnding(answer.get().text());
          visit.found(ticket);
          return withSources(answer.get());
        }
      }
      end.pause(visit.stop);
    }
  }

  private boolean isOffered(Exchange exchange) {
    return exchange.hasCopy() && !onlyOldButtons;
  }

  private static int buttons(Screen screen) {
    return screen.all(e -> screen.isButton(e, Label.COPY)).size();
  }

  /** Presses a Copy button, counted from the last one under the question. */
  private Copied copy(Exchange shown, int fromEnd) {
    return visit.copy(
        shown.text(),
        screen ->
            find(screen).flatMap(e -> e.copies().reversed().stream().skip(fromEnd).findFirst()));
  }

  private static boolean isAnother(Copied copied, Exchange shown) {
    return !copied.text().isEmpty() && !Overlap.same(copied.text(), shown.text());
  }

  /** Notes what has changed, and throws once it is clear that no answer will come. */
  private Optional<Exchange> observe(Screen screen) {
    Optional<Exchange> found = find(screen);
    if (!seen && found.isEmpty()) {
      window.widen(screen);
    }
    boolean changed = track(screen, found);
    if (found.isEmpty()) {
      if (!seen && end.isStillFor(patience.step())) {
        screen.throwComplaint(screen.elements);
      }
      if (end.isStillFor(seen ? patience.step() : patience.launch())) {
        throw seen ? Trouble.leftScreen() : Trouble.notTaken().spent(null);
      }
      return found;
    }
    Exchange exchange = found.get();
    if (!seen && !ticket.matches(Ticket.Key.QUESTION, exchange.asked())) {
      ticket.record(Ticket.Key.SHOWN, exchange.asked());
      visit.found(ticket);
    }
    seen = true;
    paragraphs.clear();
    exchange.body().stream().filter(text -> text.length() >= PARAGRAPH).forEach(paragraphs::add);
    if (changed) {
      report(screen, exchange);
    }
    if ((end.isBusy() || !isOffered(exchange)) && end.isStillFor(patience.step())) {
      screen.throwComplaint(exchange.parts());
      screen.popup().ifPresent(popup -> screen.throwComplaint(popup.flatten(_ -> false)));
      // The button may exist only while the end of the answer is in view.
      screen.scroll(true);
      end.checkSilence();
    }
    return found;
  }

  /** Tells {@link #end} what a look showed, and says whether that is a change. */
  private boolean track(Screen screen, Optional<Exchange> found) {
    if (found.isPresent()) {
      Exchange exchange = found.get();
      String text = exchange.text() + String.join("", exchange.rest());
      boolean grew = text.length() > lastText.length();
      // A control that went before both the text and its Copy button did not mark the end.
      if (grew && end.trustsControl() && !exchange.hasCopy()) {
        end.doubt();
      }
      lastText = text;
      lastSign = busy.saw(labels(composerButtons(screen, exchange)), grew);
    }
    boolean changed = end.saw(found.map(Exchange::state).orElse(List.of()), lastSign);
    onlyOldButtons &= !changed;
    return changed;
  }

  private void report(Screen screen, Exchange exchange) {
    if (exchange.body().isEmpty()) {
      visit.events.progress(exchange.activity().isEmpty() ? "Searching" : exchange.activity());
    } else {
      visit.events.progress("Writing the answer");
      // Without the heading, these could still be the titles that follow ours in the sidebar.
      if (exchange.parts().stream().anyMatch(part -> screen.says(part, Label.ANSWER_HEADING))) {
        visit.events.preview(exchange.text());
      }
    }
  }

  /** Copies the answer. Empty if it is too early to tell whether that is all of it. */
  private Optional<Copied> read(Exchange shown) {
    Copied first = copy(shown, 0);
    Copied copied = isAnother(first, shown) && shown.copies().size() > 1 ? copy(shown, 1) : first;
    if (!end.confirms(copied)) {
      return Optional.empty();
    }
    boolean lastTry = !end.trustsControl();
    if (!window.read(this::observe).map(Exchange::state).equals(Optional.of(shown.state()))) {
      return Optional.empty();
    }
    String text = shown.text();
    // The button of a code block copies only part, and an old button another thread.
    boolean whole =
        !copied.sources().isEmpty() || Overlap.share(text, copied.text()) >= (lastTry ? 0.6 : 0.9);
    if (whole && Overlap.same(copied.text(), text) && (lastTry || startsAlike(copied, shown))) {
      if (shown.rest().stream()
          .anyMatch(
              more -> more.length() >= PARAGRAPH && Overlap.share(more, copied.text()) < 0.6)) {
        visit.notes.add("The app shows more text below what it copied, so this may be incomplete.");
      }
      return Optional.of(copied);
    }
    // A button that was there before the question says nothing of whether its answer has ended.
    onlyOldButtons =
        lastTry
            && isAnother(first, shown)
            && window.read(screen -> buttons(screen) <= buttonsBefore);
    end.doubt();
    if (!lastTry || onlyOldButtons) {
      return Optional.empty();
    }
    return Optional.of(
        visit.offScreen(Stream.concat(shown.body().stream(), shown.rest().stream()).toList()));
  }

  private static boolean startsAlike(Copied copied, Exchange shown) {
    return !copied.sources().isEmpty()
        || Overlap.share(shown.body().getFirst(), copied.text()) >= 0.6;
  }

  /** Where the copy lists no sources but the app has some, tries its panel for their links. */
  private Copied withSources(Copied answer) {
    if (!answer.sources().isEmpty()) {
      return answer;
    }
    List<Citation> links = List.of();
    try {
      List<Citation> before = window.read(CurrentAnswer::links);
      if (!window.read(screen -> Window.pressed(part(screen, Label.CITATIONS)))) {
        return answer;
      }
      visit.afterwards("view", this::closeSources);
      links =
          window
              .await(
                  patience.step(),
                  screen ->
                      Optional.of(links(screen).stream().filter(l -> !before.contains(l)).toList())
                          .filter(found -> !found.isEmpty()))
              .orElse(links);
    } catch (RuntimeException e) {
      // The answer is in hand, and the note below tells what it lacks.
    }
    visit.notes.add(
        links.isEmpty()
            ? "pplx could not read this answer's sources. See them in the app."
            : "The sources come from the app's panel, which does not say which claim each"
                + " supports.");
    return new Copied(answer.text(), links);
  }

  private Optional<Element> part(Screen screen, Label button) {
    return find(screen)
        .flatMap(e -> e.parts().stream().filter(p -> screen.isButton(p, button)).findFirst());
  }

  /** The panel may be a popup, or a tab that has taken the answer's place. */
  private boolean closeSources() {
    return window.closePopup()
        && (window.read(this::isShown)
            || (window.press(s -> part(s, Label.ANSWER_HEADING)) && window.until(this::isShown)));
  }

  private static List<Citation> links(Screen screen) {
    return screen.all(e -> Copied.isUrl(e.get(Element.Attribute.URL))).stream()
        .map(e ->
            new Citation(
                Sources.NO_ID, Text.oneLine(Screen.words(e)), e.get(Element.Attribute.URL)))
        .toList();
  }
}
