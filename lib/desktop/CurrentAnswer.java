package lib.desktop;

import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import lib.core.Citation;
import lib.core.Failure;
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
  private final Stopwatch unchanged = new Stopwatch();
  private final Stopwatch awaited = new Stopwatch();
  private @Nullable Set<String> textsBefore;
  private List<Object> state = List.of();
  private boolean seen;
  private boolean hadButton;
  private int buttonsBefore;
  private boolean onlyOldButtons;
  private Duration settle;

  /** The question is empty where only its digest is known. */
  CurrentAnswer(Visit visit, Ticket ticket, String question) {
    this.visit = visit;
    this.ticket = ticket;
    this.question = Overlap.letters(question);
    firstLine = Overlap.letters(question.strip().lines().findFirst().orElse(""));
    window = visit.window;
    patience = visit.patience;
    settle = patience.settle();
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
    textsBefore = screen.elements.stream().map(Screen::words).collect(Collectors.toSet());
  }

  /** For a run of the past this cannot be told, but a known answer is checked by its digest. */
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
        .filter(e -> !ticket.has(Ticket.Key.ANSWER) || ticket.matches(Ticket.Key.ANSWER, ending(e)))
        .isPresent();
  }

  private static String ending(Exchange exchange) {
    return exchange.body().isEmpty() ? "" : exchange.body().getLast();
  }

  Copied await() {
    awaited.reset();
    boolean doubted = false;
    while (true) {
      // Judged before the look: time that the look itself takes is no proof of quiet.
      boolean settled = unchanged.passed(settle);
      boolean longSettled = unchanged.passed(patience.doubt());
      List<Object> before = state;
      Exchange now = window.read(this::observe).orElse(null);
      if (!state.equals(before)) {
        doubted = false;
      } else if (now != null
          && isOffered(now)
          && (longSettled || (settled && !doubted && now.looksWhole()))) {
        Optional<Copied> answer = read(now, longSettled);
        if (answer.isPresent()) {
          ticket.record(Ticket.Key.ANSWER, ending(now));
          visit.found(ticket);
          return withSources(answer.get());
        }
        doubted = true;
      }
      // A look that begins just short of the settling time would only delay the one that counts.
      Duration left = settle.minus(unchanged.elapsed());
      Duration poll = patience.poll(unchanged);
      visit.stop.pause(!settled && left.compareTo(poll.multipliedBy(3)) < 0 ? left : poll);
    }
  }

  private boolean isOffered(Exchange exchange) {
    return exchange.hasCopy() && !onlyOldButtons;
  }

  private static int buttons(Screen screen) {
    return screen.all(e -> screen.isButton(e, Label.COPY)).size();
  }

  /** What the button copies that has this many others after it. */
  private Copied copy(int fromEnd) {
    return Copied.parse(
        visit.copy(screen ->
            find(screen).flatMap(e -> e.copies().reversed().stream().skip(fromEnd).findFirst())));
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
    List<Object> now = found.map(Exchange::state).orElse(List.of());
    boolean changed = !now.equals(state);
    if (changed) {
      // An answer that took time is given longer than one that was there at once. Text that has
      // already come after the button, and after a pause, may do so again.
      if (hadButton || (seen && awaited.passed(patience.settle().dividedBy(2)))) {
        Duration pause = hadButton ? unchanged.elapsed().multipliedBy(3) : Duration.ZERO;
        settle = Collections.max(List.of(settle, patience.settleAfterWriting(), pause));
      }
      hadButton = found.filter(Exchange::hasCopy).isPresent();
      onlyOldButtons = false;
      state = now;
      unchanged.reset();
    }
    if (found.isEmpty()) {
      if (!seen && unchanged.passed(patience.step())) {
        complain(screen, screen.elements);
      }
      if (unchanged.passed(seen ? patience.step() : patience.launch())) {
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
    if (!isOffered(exchange) && unchanged.passed(patience.step())) {
      complain(screen, exchange.parts());
      screen.popup().ifPresent(popup -> complain(screen, popup.flatten(_ -> false)));
      // The button may exist only while the end of the answer is in view.
      screen.scroll(true);
      if (unchanged.passed(patience.silence(ticket.mode()))) {
        throw Trouble.silent(patience.silence(ticket.mode()));
      }
    }
    return found;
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

  private static void complain(Screen screen, List<Element> among) {
    try {
      screen.throwComplaint(among);
    } catch (Failure failure) {
      throw failure.spent(null);
    }
  }

  /** Empty if it is too early to tell. With {@code lastTry}, only if the text has changed again. */
  private Optional<Copied> read(Exchange shown, boolean lastTry) {
    List<Object> before = state;
    Copied first = copy(0);
    Copied copied = isAnother(first, shown) && shown.copies().size() > 1 ? copy(1) : first;
    boolean noNewButton =
        window.read(screen -> observe(screen).isPresent() && buttons(screen) <= buttonsBefore);
    if (!state.equals(before)) {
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
    onlyOldButtons = lastTry && noNewButton && isAnother(first, shown);
    if (!lastTry || onlyOldButtons) {
      return Optional.empty();
    }
    visit.notes.add(
        "The app did not copy this answer, so it was read off the screen: it has no formatting or"
            + " citation markers, and may be incomplete.");
    String rest = String.join("\n\n", shown.rest()).replace("\uFFFC", "");
    return Optional.of(new Copied((text + "\n\n" + rest).strip(), List.of()));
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
    } catch (Failure e) {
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
