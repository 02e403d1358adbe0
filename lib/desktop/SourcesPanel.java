package lib.desktop;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import lib.core.Citation;
import lib.core.Sources;
import lib.core.Text;
import lib.mac.Element;

/** The current app's panel of sources, which is read when a copied answer lists none. */
final class SourcesPanel {
  private final AppSession session;
  private final AppWindow window;
  private final Function<ScreenContents, Optional<ShownTurn>> turn;
  private final Predicate<ScreenContents> showsAnswer;

  SourcesPanel(
      AppSession session,
      Function<ScreenContents, Optional<ShownTurn>> turn,
      Predicate<ScreenContents> showsAnswer) {
    this.session = session;
    this.turn = turn;
    this.showsAnswer = showsAnswer;
    window = session.window;
  }

  /** The panel's links, or none if the answer has no such panel. */
  List<Citation> read() {
    List<Citation> links = List.of();
    try {
      List<Citation> before = window.read(SourcesPanel::links);
      if (!window.read(screen -> AppWindow.pressed(button(screen, Label.CITATIONS)))) {
        return links;
      }
      session.afterwards("view", this::close);
      links =
          window
              .await(
                  session.timeouts.step(),
                  screen ->
                      Optional.of(links(screen).stream().filter(l -> !before.contains(l)).toList())
                          .filter(found -> !found.isEmpty()))
              .orElse(links);
    } catch (RuntimeException e) {
      // The answer is in hand, and the note below tells what it lacks.
    }
    session.notes.add(
        links.isEmpty()
            ? "pplx could not read this answer's sources. See them in the app."
            : "The sources come from the app's panel, which does not say which claim each"
                + " supports.");
    return links;
  }

  Optional<Element> button(ScreenContents screen, Label label) {
    return turn.apply(screen)
        .flatMap(
            shown -> shown.parts().stream().filter(p -> screen.isButton(p, label)).findFirst());
  }

  /** The panel may be a popup, or a tab that has taken the answer's place. */
  private boolean close() {
    return window.closePopup()
        && (window.read(showsAnswer::test)
            || (window.press(s -> button(s, Label.ANSWER_HEADING)) && window.until(showsAnswer)));
  }

  private static List<Citation> links(ScreenContents screen) {
    return screen.all(e -> ClipboardAnswer.isUrl(e.get(Element.Attribute.URL))).stream()
        .map(e ->
            new Citation(
                Sources.NO_ID, Text.oneLine(ScreenContents.words(e)), e.get(Element.Attribute.URL)))
        .toList();
  }
}
