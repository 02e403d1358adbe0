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
import lib.host.Disk;
import lib.host.Json;
import lib.mac.Element;

/**
 * The check boxes for web, academic, finance and social. They keep their state, and cannot be
 * reached from a finished thread. So the user's own choice is noted down, and put back before the
 * next question that names no sources.
 */
final class SourceMenu {
  private final Visit visit;
  private final Window window;
  private final Path usual;

  SourceMenu(Visit visit) {
    this.visit = visit;
    window = visit.window;
    usual = visit.mac.host().home().resolve(visit.app.name() + "-app-sources.json");
  }

  void apply(Question question, Ticket ticket, boolean followUp) {
    Set<Source> wanted = question.sources();
    if (followUp) {
      if (!wanted.isEmpty() && !Names.join(wanted).equals(ticket.get(Ticket.Key.SOURCES))) {
        throw Trouble.cannot("The app cannot change the sources of a thread that has begun.");
      }
    } else if (!wanted.isEmpty()) {
      set(wanted, true);
      ticket.set(Ticket.Key.SOURCES, Names.join(wanted));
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
      visit.stop.check();
      visit.notes.add("The app may still be limited to the sources of an earlier question.");
    }
  }

  private void set(Set<Source> wanted, boolean remember) {
    if (!window.press(this::opener)) {
      throw Trouble.cannot("pplx finds no way to choose sources in this version of the app.");
    }
    try {
      Map<Source, Boolean> before =
          window
              .await(visit.patience.step(), s -> Optional.of(states(s)).filter(m -> !m.isEmpty()))
              .orElseThrow(() -> Trouble.layout("its menu of sources has no check boxes"));
      if (!before.keySet().containsAll(wanted)) {
        throw Trouble.cannot("The app's only sources are: " + Names.join(before.keySet()) + ".");
      }
      if (remember && !checked(before).equals(wanted) && !Files.exists(usual)) {
        save(checked(before));
      }
      // On before off, in case the app insists on at least one.
      wanted.stream()
          .filter(source -> !checked(before).contains(source))
          .forEach(source -> toggle(source, true));
      checked(before).stream()
          .filter(source -> !wanted.contains(source))
          .forEach(source -> toggle(source, false));
      if (!window.until(screen -> checked(states(screen)).equals(wanted))) {
        throw Trouble.cannot(
            "The app would not keep exactly these sources: " + Names.join(wanted) + ".");
      }
    } finally {
      window.despiteStop(() -> window.closePopup(s -> !states(s).isEmpty(), this::opener));
    }
  }

  private Optional<Element> opener(Screen screen) {
    return visit.app.isLegacy()
        ? screen.button(Label.SOURCE_PICKER)
        : screen.composerControls().stream()
            .filter(e -> screen.isButton(e, Label.SOURCE_PICKER))
            .findFirst();
  }

  private void toggle(Source source, boolean on) {
    window.press(screen -> box(screen, source));
    if (!window.until(
        screen -> box(screen, source).filter(b -> screen.isOn(b) == on).isPresent())) {
      throw Trouble.cannot("The app would not turn " + source + (on ? " on." : " off."));
    }
  }

  private void save(Set<Source> sources) {
    try {
      Disk.write(usual, Json.bytes(Json.object("version", 1, "sources", Names.join(sources))));
    } catch (IOException e) {
      visit.notes.add("The app will stay on these sources, as " + usual + " cannot be written.");
    }
  }

  private static Optional<Element> box(Screen screen, Source source) {
    Label label = Label.valueOf(source.name());
    return screen.all(e -> e.is("AXCheckBox") && screen.says(e, label)).stream().findFirst();
  }

  private static Map<Source, Boolean> states(Screen screen) {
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
