package lib.desktop;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lib.core.Failure;
import lib.core.Text;
import lib.mac.Element;
import org.jspecify.annotations.Nullable;

/**
 * The app's window at one moment, less its list of earlier threads: that is most of the tree, costs
 * a round trip for each row, and holds titles that look like questions and labels.
 */
final class ScreenContents {
  static final String BUTTON = "AXButton";
  static final String TEXT = "AXStaticText";
  static final String TEXT_AREA = "AXTextArea";
  private static final int LIST_LENGTH = 40;
  private static final int THREAD_END = 25;

  /** Parts of the tree that are skipped for speed until something cannot be found. */
  enum SearchScope {
    /** Long lists in the legacy app, and controls further from the composer in the current one. */
    THOROUGH,
    /** The group that was taken for the sidebar, in layouts where it holds the thread as well. */
    SIDEBAR
  }

  final Labels labels;
  final List<Element> elements;

  /** The current app's text box: the last in the window. */
  final @Nullable Element composer;

  /** A control that lives beside the list of threads, never inside a thread. */
  final @Nullable Element landmark;

  private final Element window;
  private final @Nullable Element sidebar;
  private final boolean thorough;

  ScreenContents(Element window, PerplexityApp app, Labels labels, Set<SearchScope> scope) {
    thorough = scope.contains(SearchScope.THOROUGH);
    this.window = window;
    this.labels = labels;
    composer = app.isLegacy() ? null : window.last(e -> e.is(TEXT_AREA)).orElse(null);
    landmark = app.isLegacy() ? null : findLandmark();
    sidebar =
        landmark == null || composer == null || scope.contains(SearchScope.SIDEBAR)
            ? null
            : branch(landmark, composer);
    elements =
        window.flatten(e ->
            app.isLegacy()
                ? !thorough && !e.equals(window) && isList(e)
                : e.equals(sidebar) && !e.children().isEmpty());
  }

  /** The sidebar's Search button, which has no value and comes before any thread. */
  private @Nullable Element findLandmark() {
    return window
        .first(
            e -> isButton(e, Label.SEARCH) || says(e, Label.ANSWER_HEADING) || e.equals(composer))
        .filter(e -> isButton(e, Label.SEARCH) && e.value().isEmpty())
        .or(() -> window.first(e -> isButton(e, Label.NEW_THREAD)))
        .orElse(null);
  }

  /** Whether the group skipped as the sidebar has a thread's text or buttons near its end. */
  boolean hidesThread() {
    Predicate<Element> telling =
        e ->
            isButton(e, Label.COPY)
                || (isButton(e, Label.SEARCH) && !e.value().isEmpty())
                || says(e, Label.ANSWER_HEADING)
                || says(e, Label.ACTIVITY);
    AtomicInteger read = new AtomicInteger();
    return sidebar != null
        && sidebar
            .last(e -> read.incrementAndGet() > THREAD_END || telling.test(e))
            .filter(telling)
            .isPresent();
  }

  /** The largest part of the window that holds one element but not the other. */
  Element branch(Element with, @Nullable Element without) {
    Element part = with;
    for (Element above = with.parent();
        above != null && window.holds(above) && !above.holds(without);
        above = above.parent()) {
      part = above;
    }
    return part;
  }

  private static boolean isList(Element element) {
    return element.children().size() > LIST_LENGTH;
  }

  /** The words on an element: the value of a text, or the label of a control. */
  static String words(Element element) {
    return (element.is(TEXT) || element.is(TEXT_AREA)) && !element.value().isEmpty()
        ? element.value()
        : element.label();
  }

  boolean says(Element element, Label label) {
    return labels.match(label, words(element));
  }

  boolean isButton(Element element, Label label) {
    return element.is(BUTTON) && labels.match(label, element.label());
  }

  boolean isOn(Element element) {
    return labels.match(Label.ON, element.value());
  }

  List<Element> all(Predicate<Element> wanted) {
    return elements.stream().filter(wanted).toList();
  }

  /** The last such button outside the sidebar. */
  Optional<Element> button(Label label) {
    return elements.reversed().stream().filter(e -> isButton(e, label)).findFirst();
  }

  boolean has(Label label) {
    return button(label).isPresent();
  }

  /** Like {@link #button}, but searches the sidebar if the button is not outside it. */
  Optional<Element> anyButton(Label label) {
    return button(label).or(() -> window.first(e -> isButton(e, label)));
  }

  /** An open popover, menu or sheet. */
  Optional<Element> popup() {
    return elements.reversed().stream()
        .filter(e -> e.is("AXPopover") || e.is("AXMenu") || e.is("AXSheet"))
        .findFirst();
  }

  /** Looks at the sidebar's outer controls as well, where an account button would be. */
  boolean isSignedOut() {
    List<Element> outer = new ArrayList<>();
    if (sidebar != null) {
      outer.add(sidebar);
    }
    for (int i = 0; i < outer.size(); i++) {
      List<Element> children = outer.get(i).children();
      if (outer.size() + children.size() <= LIST_LENGTH && !isScroller(outer.get(i))) {
        outer.addAll(children);
      }
    }
    return Stream.concat(elements.stream(), outer.stream())
        .anyMatch(e -> isButton(e, Label.SIGNED_OUT));
  }

  private static boolean isScroller(Element element) {
    return element.is("AXScrollArea") || element.is("AXList") || element.is("AXOutline");
  }

  /** The switch that says whether the composer is in Search mode. */
  Optional<Element> searchSwitch() {
    return elements.reversed().stream()
        .filter(e -> isButton(e, Label.SEARCH) && !e.value().isEmpty())
        .findFirst();
  }

  /**
   * The controls around the composer. A suggested question elsewhere can be labelled like the send
   * button or a model, and pressing it would ask it.
   */
  List<Element> composerControls() {
    Element text = composer;
    Element bar =
        text == null ? null : searchSwitch().map(s -> branch(s, text).parent()).orElse(null);
    if (bar == null) {
      return List.of();
    }
    Predicate<Element> apart = e -> e.equals(sidebar) || (isScroller(e) && !e.holds(text));
    List<Element> controls = new ArrayList<>(bar.flatten(apart));
    controls.addAll(all(e -> Objects.equals(e.parent(), bar.parent())));
    Element around = bar.parent();
    if (thorough && around != null && window.holds(around)) {
      int end = elements.indexOf(bar);
      around.flatten(apart).stream().filter(e -> elements.indexOf(e) > end).forEach(controls::add);
    }
    controls.removeIf(e -> e.is(TEXT) || e.is(TEXT_AREA));
    return controls;
  }

  /** The labelled buttons by the composer, which is where a stop button would be. */
  List<Element> composerButtons() {
    int box = elements.indexOf(composer);
    List<Element> below = box < 0 ? List.of() : elements.subList(box, elements.size());
    Element popup = popup().orElse(null);
    return Stream.concat(composerControls().stream(), below.stream())
        .filter(e -> e.is(BUTTON) && !e.label().isBlank() && (popup == null || !popup.holds(e)))
        .toList();
  }

  /** Scrolls a page, if some container offers to; those around the text are tried first. */
  boolean scroll(boolean down) {
    String action = down ? "AXScrollDownByPage" : "AXScrollUpByPage";
    List<Element> texts = all(e -> (e.is(TEXT) || e.is(TEXT_AREA)) && !e.equals(composer));
    Optional<Element> container =
        all(e -> !e.children().isEmpty()).stream()
            .sorted(Comparator.comparing(e -> texts.stream().noneMatch(e::holds)))
            .limit(12)
            .filter(e -> e.actions().contains(action))
            .findFirst();
    container.ifPresent(e -> e.perform(action));
    return container.isPresent();
  }

  /**
   * Throws what the app says has gone wrong with a sent question, if one of these elements says so.
   */
  void throwComplaint(List<Element> among) {
    for (Element element : among) {
      String said = words(element);
      if (isButton(element, Label.SIGNED_OUT)) {
        throw AppFailures.signedOut().spent(null);
      }
      // An answer can open with the same words as a complaint, so long texts do not count.
      if (said.length() < 200 && labels.match(Label.QUOTA_USED, said)) {
        throw AppFailures.quotaUsed("The app says: " + Text.oneLine(said)).spent(null);
      }
      if (said.length() < 200 && labels.match(Label.ERROR, said)) {
        throw Failure.failed("The app says: " + Text.oneLine(said), "Try again.").spent(null);
      }
    }
  }
}
