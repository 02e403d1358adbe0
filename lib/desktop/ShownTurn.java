package lib.desktop;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lib.mac.Element;

/**
 * One question and what the current app shows under it. Its elements are good only during the look
 * that found them.
 *
 * @param asked the question as it is shown; empty if it has scrolled away
 * @param body the texts between the question and its Copy button
 * @param rest the texts after that button, which mean that it may belong to a block of code
 * @param copies its Copy buttons, of which the last should be the answer's
 * @param parts everything under the question
 */
record ShownTurn(
    String asked,
    List<String> body,
    List<String> rest,
    String activity,
    List<Element> copies,
    List<Element> parts) {
  /**
   * The turn with this question, skipping {@code repeats} earlier turns that asked the same.
   *
   * @param isNew whether a text has appeared since the question was sent
   */
  static Optional<ShownTurn> find(
      ScreenContents screen, Predicate<String> isQuestion, int repeats, Predicate<String> isNew) {
    return askings(screen, isQuestion).stream()
        .skip(repeats)
        .findFirst()
        .map(asked -> from(screen, asked, 1, isUngrouped(screen, asked, isNew)));
  }

  /**
   * Whether the question stands loose in the window, with no group around it and its answer. A
   * title in the sidebar can stand loose too, so the next text must be the answer's heading, a
   * progress line or something new.
   */
  private static boolean isUngrouped(
      ScreenContents screen, Element asked, Predicate<String> isNew) {
    Element own = screen.branch(asked, screen.landmark);
    List<Element> texts = screen.all(e -> isText(screen, e));
    List<Element> copies = screen.all(e -> screen.isButton(e, Label.COPY));
    boolean alone = texts.stream().filter(own::holds).count() == 1;
    boolean copyApart =
        !copies.isEmpty() && copies.stream().allMatch(e -> !own.holds(e) && isNew.test(e.label()));
    return (alone || copyApart)
        && texts.stream()
            .skip(texts.indexOf(asked) + 1L)
            .limit(1)
            .anyMatch(next ->
                screen.says(next, Label.ANSWER_HEADING)
                    || screen.says(next, Label.ACTIVITY)
                    || isNew.test(ScreenContents.words(next)));
  }

  /** Finds the turn by a paragraph of its answer, once the question has scrolled away. */
  static Optional<ShownTurn> resume(ScreenContents screen, Set<String> paragraphs) {
    return askings(screen, paragraphs::contains).stream()
        .findFirst()
        .map(paragraph -> from(screen, paragraph, 0, false));
  }

  /** How often the question has been answered in this thread; a suggestion below does not count. */
  static int timesAnswered(ScreenContents screen, Predicate<String> isQuestion) {
    return (int)
        askings(screen, isQuestion).stream()
            .filter(e -> from(screen, e, 1, isUngrouped(screen, e, _ -> false)).hasCopy())
            .count();
  }

  /**
   * Where the thread shows the question. A title in the sidebar can match too, but the thread comes
   * after the sidebar, so only the part with the last match counts.
   */
  private static List<Element> askings(ScreenContents screen, Predicate<String> isQuestion) {
    List<Element> found =
        screen.all(e -> isText(screen, e) && isQuestion.test(ScreenContents.words(e)));
    if (found.isEmpty()) {
      return found;
    }
    Element thread = screen.branch(found.getLast(), screen.landmark);
    return found.stream().filter(thread::holds).toList();
  }

  private static boolean isText(ScreenContents screen, Element element) {
    return (element.is(ScreenContents.TEXT) || element.is(ScreenContents.TEXT_AREA))
        && !element.equals(screen.composer)
        && !ScreenContents.words(element).isBlank();
  }

  private static ShownTurn from(
      ScreenContents screen, Element start, int offset, boolean ungrouped) {
    // The turn may not reach across the sidebar's edge, or a title would get the open answer.
    Element thread = screen.branch(start, ungrouped ? null : screen.landmark);
    Element box = screen.composer == null ? null : screen.branch(screen.composer, start);
    List<String> body = new ArrayList<>();
    List<String> rest = new ArrayList<>();
    List<Element> parts = new ArrayList<>();
    String activity = "";
    List<Element> copies = new ArrayList<>();
    boolean headed = offset == 0;
    for (Element e :
        screen.elements.subList(screen.elements.indexOf(start) + offset, screen.elements.size())) {
      boolean heading = screen.says(e, Label.ANSWER_HEADING);
      if (heading && !headed && thread.holds(e)) {
        // The texts above the heading were further paragraphs of the question.
        headed = true;
        body.clear();
        rest.clear();
        copies.clear();
      }
      if (!thread.holds(e)
          || e.equals(box)
          || (!copies.isEmpty() && (heading || screen.says(e, Label.ANSWER_END)))) {
        if (heading) {
          // The texts between the Copy button and a second heading are the next question.
          rest.clear();
        }
        break;
      }
      parts.add(e);
      if (screen.isButton(e, Label.COPY) && !(body.isEmpty() && rest.isEmpty())) {
        copies.add(e);
        body.addAll(rest);
        rest.clear();
      } else if (screen.says(e, Label.ACTIVITY)) {
        activity = ScreenContents.words(e);
      } else if (isText(screen, e) && !isFurniture(screen, e)) {
        (copies.isEmpty() ? body : rest).add(ScreenContents.words(e));
      }
    }
    return new ShownTurn(
        offset == 0 ? "" : ScreenContents.words(start), body, rest, activity, copies, parts);
  }

  private static boolean isFurniture(ScreenContents screen, Element element) {
    Element parent = element.parent();
    return (parent != null && parent.is(ScreenContents.BUTTON))
        || Stream.of(Label.ANSWER_HEADING, Label.ANSWER_END, Label.CITATIONS, Label.FURNITURE)
            .anyMatch(label -> screen.says(element, label));
  }

  /** The answer as it is drawn, without the placeholders of its citation chips. */
  String text() {
    return String.join("\n\n", body).replace("\uFFFC", "").strip();
  }

  boolean hasCopy() {
    return !copies.isEmpty();
  }

  /** Changes whenever anything under the question does. */
  List<Object> state() {
    return List.of(body, rest, activity, copies.size());
  }
}
