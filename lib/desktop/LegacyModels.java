package lib.desktop;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import lib.core.Choice;
import lib.core.ModelNames;
import lib.core.Text;
import lib.mac.Element;

/** The legacy app's model popover. No row shows as selected, so a preference has to confirm it. */
final class LegacyModels {
  private final AppSession session;
  private final AppWindow window;

  LegacyModels(AppSession session) {
    this.session = session;
    window = session.window;
  }

  /** The selected model, by the app's own id unless that is known to mean Best. */
  String selected() {
    String id = session.preferences.model().orElse(AppPreferences.UNKNOWN);
    return session.labels.match(Label.BEST_ID, id) ? "Best" : id;
  }

  List<Choice> list() {
    try {
      return open();
    } finally {
      window.despiteStop(window::closePopup);
    }
  }

  /** Returns what is known of the model that is now selected. */
  String choose(String typed) {
    String before = selected();
    try {
      List<Choice> choices = open();
      String name = ModelNames.match(typed, choices).label();
      Optional<String> usual = named(before, choices);
      if (!usual.equals(Optional.of(name))) {
        session.afterwards(
            "model",
            () -> selected().equals(before) || (usual.isPresent() && putBack(usual.get(), before)));
      }
      pick(name);
      window.until(_ -> usual.equals(Optional.of(name)) || !selected().equals(before));
      String now = selected();
      if (named(now, choices).equals(Optional.of(name))) {
        return name;
      }
      if (named(now, choices).isPresent() || window.read(s -> s.popup().isPresent())) {
        throw AppFailures.cannot(
            "The app did not switch to " + name + ", which may be above your plan.");
      }
      session.notes.add(
          name + " was chosen, but the app confirms no more than the model id \"" + now + "\".");
      return now;
    } finally {
      window.despiteStop(window::closePopup);
    }
  }

  private boolean putBack(String name, String id) {
    try {
      open();
      pick(name);
      return window.until(_ -> selected().equals(id));
    } finally {
      window.closePopup();
    }
  }

  private void pick(String name) {
    if (!window.press(s -> rows(s).stream().filter(row -> name(row).equals(name)).findFirst())) {
      throw AppFailures.layout("its model menu closed by itself");
    }
  }

  private List<Choice> open() {
    if (!window.press(screen -> screen.button(Label.MODEL_PICKER))) {
      throw AppFailures.layout("it has no model picker");
    }
    return window
        .await(
            session.timeouts.step(),
            screen ->
                Optional.of(rows(screen).stream().map(this::choice).toList())
                    .filter(choices -> !choices.isEmpty()))
        .orElseThrow(() -> AppFailures.layout("its model picker lists no models"));
  }

  /** Best can be asked for in English whatever the app's language. */
  private Choice choice(Element row) {
    String name = name(row);
    return new Choice(session.labels.match(Label.BEST, name) ? "Best" : name, name, "");
  }

  private static List<Element> rows(ScreenContents screen) {
    Element popup = screen.popup().orElse(null);
    return screen.all(e ->
        popup != null
            && popup.holds(e)
            && e.is(ScreenContents.BUTTON)
            && !e.label().isBlank()
            && !screen.says(e, Label.DISMISS));
  }

  /** A row's description is the name, then perhaps a remark. */
  private static String name(Element row) {
    return Text.oneLine(row.label().split("[,，、:：\n]| [-–—·] ", 2)[0]);
  }

  /** The choice that an id such as {@code claude46sonnetthinking} spells out, in any order. */
  private static Optional<String> named(String id, List<Choice> choices) {
    return choices.stream().filter(c -> spells(id, c.id())).map(Choice::label).findFirst();
  }

  private static boolean spells(String id, String name) {
    String left = id.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\d]", "");
    for (String word : name.toLowerCase(Locale.ROOT).replace(".", "").split("[^\\p{L}\\d]+", -1)) {
      if (!left.contains(word)) {
        return false;
      }
      left = left.replaceFirst(word, "");
    }
    return left.isEmpty();
  }
}
