package lib.desktop;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import lib.core.Failure;
import lib.core.Names;
import lib.core.Question;
import lib.core.Source;
import lib.desktop.RunFingerprint.Recorded;
import lib.host.Disk;
import lib.host.Json;
import lib.mac.Element;

/**
 * The check boxes for web, academic, finance and social. They keep their state, and cannot be
 * reached from a finished thread. So the user's own choice is noted down, and put back before the
 * next question that names no sources.
 */
final class SourceMenu {
  private final AppSession session;
  private final AppWindow window;
  private final Path usual;

  SourceMenu(AppSession session) {
    this.session = session;
    window = session.window;
    usual = session.mac.host().home().resolve(session.app.name() + "-app-sources.json");
  }

  void apply(Question question, RunFingerprint fingerprint, boolean followUp) {
    Set<Source> wanted = question.sources();
    if (followUp) {
      if (!wanted.isEmpty() && !Names.join(wanted).equals(fingerprint.get(Recorded.SOURCES))) {
        throw AppFailures.cannot("The app cannot change the sources of a thread that has begun.");
      }
    } else if (!wanted.isEmpty()) {
      set(wanted, true);
      fingerprint.set(Recorded.SOURCES, Names.join(wanted));
    } else if (Files.exists(usual)) {
      restore();
    }
  }

  private void restore() {
    try {
      Set<Source> saved =
          Source.parse(Json.parseOrAbsent(Files.readAllBytes(usual)).get("sources").text());
      set(saved.isEmpty() ? Set.of(Source.WEB) : saved, false);
      Files.delete(usual);
    } catch (IOException | Failure e) {
      session.stop.check();
      session.notes.add("The app may still be limited to the sources of an earlier question.");
    }
  }

  private void set(Set<Source> wanted, boolean remember) {
    if (!window.press(this::opener)) {
      throw AppFailures.cannot("pplx finds no way to choose sources in this version of the app.");
    }
    try {
      Map<Source, Boolean> before =
          window
              .await(session.timeouts.step(), s -> Optional.of(states(s)).filter(m -> !m.isEmpty()))
              .orElseThrow(() -> AppFailures.layout("its menu of sources has no check boxes"));
      if (!before.keySet().containsAll(wanted)) {
        throw AppFailures.cannot(
            "The app's only sources are: " + Names.join(before.keySet()) + ".");
      }
      if (remember && !checked(before).equals(wanted) && !Files.exists(usual)) {
        save(checked(before));
      }
      // Boxes are ticked before others are cleared, in case the app insists on at least one.
      wanted.stream()
          .filter(source -> !checked(before).contains(source))
          .forEach(source -> toggle(source, true));
      checked(before).stream()
          .filter(source -> !wanted.contains(source))
          .forEach(source -> toggle(source, false));
      if (!window.until(screen -> checked(states(screen)).equals(wanted))) {
        throw AppFailures.cannot(
            "The app would not keep exactly these sources: " + Names.join(wanted) + ".");
      }
    } finally {
      window.despiteStop(() -> window.closePopup(s -> !states(s).isEmpty(), this::opener));
    }
  }

  private Optional<Element> opener(ScreenContents screen) {
    return session.app.isLegacy()
        ? screen.button(Label.SOURCE_PICKER)
        : screen.composerControls().stream()
            .filter(e -> screen.isButton(e, Label.SOURCE_PICKER))
            .findFirst();
  }

  private void toggle(Source source, boolean on) {
    window.press(screen -> box(screen, source));
    if (!window.until(
        screen -> box(screen, source).filter(b -> screen.isOn(b) == on).isPresent())) {
      throw AppFailures.cannot("The app would not turn " + source + (on ? " on." : " off."));
    }
  }

  private void save(Set<Source> sources) {
    try {
      Disk.write(usual, Json.bytes(Json.object("version", 1, "sources", Names.join(sources))));
    } catch (IOException e) {
      session.notes.add("The app will stay on these sources, as " + usual + " cannot be written.");
    }
  }

  private static Optional<Element> box(ScreenContents screen, Source source) {
    Label label = Label.valueOf(source.name());
    return screen.all(e -> e.is("AXCheckBox") && screen.says(e, label)).stream().findFirst();
  }

  private static Map<Source, Boolean> states(ScreenContents screen) {
    Map<Source, Boolean> states = new TreeMap<>();
    for (Source source : Source.values()) {
      box(screen, source).ifPresent(box -> states.put(source, screen.isOn(box)));
    }
    return states;
  }

  private static Set<Source> checked(Map<Source, Boolean> states) {
    Set<Source> checked = new TreeSet<>(states.keySet());
    checked.removeIf(source -> !states.getOrDefault(source, false));
    return checked;
  }
}
