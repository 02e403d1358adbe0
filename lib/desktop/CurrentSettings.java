package lib.desktop;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lib.core.Choice;
import lib.core.Failure;
import lib.core.Mode;
import lib.core.ModelNames;
import lib.core.Text;
import lib.mac.Element;

/** The current app's mode and model. Each is set, confirmed on screen, and put back afterwards. */
final class CurrentSettings {
  private static final Map<Mode, Label> BUTTONS =
      Map.of(Mode.RESEARCH, Label.RESEARCH, Mode.COUNCIL, Label.COUNCIL, Mode.LEARN, Label.LEARN);
  private static final Map<Mode, Label> IDS =
      Map.of(
          Mode.RESEARCH,
          Label.RESEARCH_ID,
          Mode.COUNCIL,
          Label.COUNCIL_ID,
          Mode.LEARN,
          Label.LEARN_ID);

  private final AppSession session;
  private final AppWindow window;

  /** The model names that the window showed before the menu was opened. */
  private List<String> beneath = List.of();

  CurrentSettings(AppSession session) {
    this.session = session;
    window = session.window;
  }

  static boolean spendsNoCredits(ScreenContents screen) {
    return screen.searchSwitch().filter(screen::isOn).isPresent()
        && screen.all(e -> screen.says(e, Label.CREDIT_MODES) && screen.isOn(e)).isEmpty();
  }

  static Failure spendsCredits() {
    return Failure.setup(
        "The app will not stay in Search mode, and its other modes can spend credits.",
        "Choose Search in the app. Nothing was sent.");
  }

  /** Only Search shows whether it is on, so other modes are confirmed by the app's preference. */
  void chooseMode(Mode mode) {
    backToSearch();
    Label button = BUTTONS.get(mode);
    if (button == null) {
      return;
    }
    if (!window.press(
        s -> s.composerControls().stream().filter(e -> s.isButton(e, button)).findFirst())) {
      throw AppFailures.cannot("The app does not offer " + mode + " mode here.");
    }
    session.afterwards(
        "mode",
        () ->
            window.press(ScreenContents::searchSwitch)
                && window.until(s -> modeShown(s) == Mode.SEARCH));
    if (!window.until(screen -> modeShown(screen) == mode)) {
      throw AppFailures.cannot("The app did not confirm " + mode + " mode, so nothing was sent.");
    }
  }

  private void backToSearch() {
    Predicate<ScreenContents> plain = s -> spendsNoCredits(s) && modeShown(s) == Mode.SEARCH;
    if (window.read(plain::test)) {
      return;
    }
    if (!window.press(ScreenContents::searchSwitch)) {
      throw AppFailures.layout("it has no switch that shows Search mode to be on");
    }
    if (!window.until(plain)) {
      throw spendsCredits();
    }
  }

  private Mode modeShown(ScreenContents screen) {
    String id = session.preferences.mode().orElse("");
    for (Map.Entry<Mode, Label> mode : BUTTONS.entrySet()) {
      if (screen.button(mode.getValue()).filter(screen::isOn).isPresent()
          || session.labels.match(Objects.requireNonNull(IDS.get(mode.getKey())), id)) {
        return mode.getKey();
      }
    }
    return Mode.SEARCH;
  }

  /** The selected model, which is what the picker is labelled with. */
  static String model(ScreenContents screen) {
    return picker(screen)
        .filter(e -> isModel(screen, e))
        .map(e -> Text.oneLine(e.label()))
        .orElse(AppPreferences.UNKNOWN);
  }

  private static Optional<Element> picker(ScreenContents screen) {
    return screen.composerControls().stream()
        .filter(e -> isModel(screen, e) || screen.says(e, Label.MODEL_PICKER))
        .findFirst();
  }

  private static boolean isModel(ScreenContents screen, Element element) {
    String name = ScreenContents.words(element);
    return name.length() <= 40 && !name.contains("?") && screen.says(element, Label.MODEL_NAMES);
  }

  List<Choice> models() {
    try {
      return openMenu();
    } finally {
      closeMenu();
    }
  }

  /** Returns the model's full name. */
  String chooseModel(String typed) {
    String before = window.read(CurrentSettings::model);
    if (before.equalsIgnoreCase(typed)) {
      return before;
    }
    session.afterwards(
        "model",
        () -> window.read(CurrentSettings::model).equals(before) || select(before).equals(before));
    return select(typed);
  }

  private String select(String typed) {
    try {
      String name = ModelNames.match(typed, openMenu()).label();
      window.press(screen ->
          rows(screen).stream()
              .filter(row -> Text.oneLine(ScreenContents.words(row)).equals(name))
              .findFirst()
              .map(CurrentSettings::pressable));
      if (!window.until(screen -> model(screen).equals(name))) {
        throw AppFailures.cannot(
            "The app did not switch to " + name + ", which may be above your plan.");
      }
      return name;
    } finally {
      closeMenu();
    }
  }

  private List<Choice> openMenu() {
    boolean opened =
        window.press(screen -> {
          beneath = names(screen).stream().map(ScreenContents::words).toList();
          return picker(screen);
        });
    if (!opened) {
      throw AppFailures.layout("it has no model picker");
    }
    return window
        .await(
            session.timeouts.step(),
            screen -> {
              List<Choice> choices =
                  rows(screen).stream()
                      .map(row -> Text.oneLine(ScreenContents.words(row)))
                      .distinct()
                      .map(name -> new Choice(name, name, ""))
                      .toList();
              return Optional.of(choices).filter(_ -> !choices.isEmpty());
            })
        .orElseThrow(() -> AppFailures.layout("its model picker lists no models"));
  }

  /** Also closes the offer to upgrade that a model above the plan brings up. */
  private void closeMenu() {
    window.despiteStop(() ->
        window.closePopup(
            s -> s.popup().isPresent() || !rows(s).isEmpty(), CurrentSettings::picker));
  }

  private static List<Element> names(ScreenContents screen) {
    return screen.all(e -> (e.is(ScreenContents.TEXT) || e.is("AXMenuItem")) && isModel(screen, e));
  }

  /** The menu's role is not known, so without a popup its rows are the names that are new. */
  private List<Element> rows(ScreenContents screen) {
    Optional<Element> popup = screen.popup();
    if (popup.isPresent()) {
      return names(screen).stream().filter(popup.get()::holds).toList();
    }
    List<String> old = new ArrayList<>(beneath);
    Optional<Element> picker = picker(screen);
    return names(screen).stream()
        .filter(
            e -> !old.remove(ScreenContents.words(e)) && picker.filter(p -> p.holds(e)).isEmpty())
        .toList();
  }

  /** The element that takes a press for this text: itself, or the row around it. */
  static Element pressable(Element text) {
    return Stream.iterate(text, Objects::nonNull, Element::parent)
        .limit(3)
        .filter(e -> e.actions().contains("AXPress"))
        .findFirst()
        .orElse(text);
  }
}
