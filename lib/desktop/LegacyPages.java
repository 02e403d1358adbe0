package lib.desktop;

import java.util.ArrayList;
import java.util.List;
import lib.desktop.RunFingerprint.Recorded;
import lib.mac.Element;

/** Pieces the legacy app's last answer together from the pages seen while scrolling up. */
final class LegacyPages {
  /** Stands for a question or a Copy button among the rows. No paragraph is empty. */
  private static final String BOUNDARY = "";

  private final RunFingerprint fingerprint;
  private final List<String> rows = new ArrayList<>();

  LegacyPages(RunFingerprint fingerprint) {
    this.fingerprint = fingerprint;
  }

  /** Adds the page in view, and says whether the start of the answer has been reached. */
  boolean addAbove(ScreenContents screen) {
    List<String> page = new ArrayList<>();
    for (Element element : screen.elements) {
      if (screen.isButton(element, Label.COPY)
          || (!element.is(ScreenContents.BUTTON)
              && fingerprint.matches(Recorded.QUESTION, ScreenContents.words(element)))) {
        page.add(BOUNDARY);
      } else if (element.is(ScreenContents.TEXT_AREA) && !element.value().isBlank()) {
        page.add(element.value());
      }
    }
    // The last rows of this page may be the first of the one below it.
    int shared = Math.min(page.size(), rows.size());
    while (!page.subList(page.size() - shared, page.size()).equals(rows.subList(0, shared))) {
      shared--;
    }
    rows.addAll(0, page.subList(0, page.size() - shared));
    return aboveLastCopy().contains(BOUNDARY);
  }

  List<String> paragraphs() {
    List<String> above = aboveLastCopy();
    return above.subList(above.lastIndexOf(BOUNDARY) + 1, above.size());
  }

  private List<String> aboveLastCopy() {
    return rows.subList(0, Math.max(0, rows.lastIndexOf(BOUNDARY)));
  }
}
