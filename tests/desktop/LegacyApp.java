package tests.desktop;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static tests.mac.Part.button;
import static tests.mac.Part.group;
import static tests.mac.Part.text;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import tests.mac.Part;
import tests.support.Sandbox;

/** Plays {@code ai.perplexity.mac}, whose tree holds only the rows that are in view. */
public final class LegacyApp extends StandInApp {
  private static final int PAGE = 4;
  private static final String MODEL_KEY = "currentSearchModeModelID_v2";

  /** Only the id of Best is known. */
  private static final List<List<String>> MODELS =
      List.of(
          List.of("Best", "sonar_pro"),
          List.of("Sonar", "experimental"),
          List.of("GPT-5.4", "gpt54"),
          List.of("GPT-5.4 Thinking", "gpt54_thinking"),
          List.of("Claude Sonnet 4.6", "claude46sonnet"),
          List.of("Claude Sonnet 4.6 Thinking", "claude46sonnetthinking"),
          List.of("Claude Opus 4.6", "claude46opus"));

  public volatile int pagesScrolled;
  private int top;
  private boolean droppedOut;

  LegacyApp(Sandbox sandbox) throws IOException {
    super(sandbox, "ai.perplexity.mac");
    preferences.put(MODEL_KEY, "sonar_pro");
    busyLabel = "checkbox";
  }

  @Override
  protected void opened(String url) {
    var prefix = "perplexity-app://search?q=";
    assertTrue(url.startsWith(prefix) && url.substring(prefix.length()).matches("[\\w.*%-]+"), url);
    top = has(Fault.URL_STARTS_NEW_THREAD) ? 0 : rows().size();
    // A plus sign stays a plus sign, as it does in Foundation.
    submit(URI.create(url).getQuery().substring(2));
  }

  @Override
  protected void escaped() {
    menu = "";
  }

  @Override
  public synchronized void show(List<Turn> chosen) {
    super.show(chosen);
    top = 0;
  }

  @Override
  Part title(String key, List<Turn> earlier) {
    return button(key, earlier.getFirst().question, () -> show(earlier));
  }

  @Override
  List<Part> window(List<Part> history) {
    var window = new Part("window", "AXWindow").with("AXSubrole", "AXStandardWindow");
    var inputMethod =
        new Part("input method", "AXWindow")
            .with("AXSubrole", "AXDialog")
            .add(new Part("candidates", "AXTextArea"));
    var content = group("content");
    var scroller = group("scroller").add(group("library").add(history), content);
    if (!droppedOut) {
      scroller
          .on("AXScrollDownByPage", () -> scroll(PAGE))
          .on("AXScrollUpByPage", () -> scroll(-PAGE));
    }
    if (has(Fault.SIGNED_OUT)) {
      content.add(button("apple", "Continue with Apple", offence("signed in")));
    } else if (!has(Fault.UNKNOWN_LAYOUT)) {
      content.add(thread.isEmpty() ? home() : results());
    }
    window.add(scroller);
    if (!menu.isEmpty()) {
      window.add(popover());
    }
    return List.of(inputMethod, window);
  }

  @Override
  protected List<Part> draw() {
    if (droppedOut && accessibilityCalls.get() % 40 == 0) {
      droppedOut = false;
      touched();
    }
    return super.draw();
  }

  private void scroll(int rows) {
    top = Math.clamp(top + rows, 0, Math.max(0, rows().size() - PAGE));
    pagesScrolled++;
    droppedOut = has(Fault.SCROLLER_DROPS_OUT) && pagesScrolled % 3 == 0;
  }

  private List<Part> home() {
    var parts =
        new ArrayList<>(
            List.of(
                new Part("logo", "AXImage").with("AXDescription", "logo-stroke"),
                composer(),
                button("model", "model", () -> menu = "models"),
                button("attach", "attach", offence("opened the file panel"))));
    if (menu.isEmpty()) {
      parts.add(button("world", "world", () -> menu = "sources"));
    }
    return parts;
  }

  private List<Part> results() {
    var turn = thread.getLast();
    var rows = rows();
    var parts =
        new ArrayList<>(
            rows.subList(Math.min(top, rows.size()), Math.min(top + PAGE, rows.size())));
    parts.add(composer());
    if (!turn.showsBusyControl() || has(Fault.QUOTA_SCREEN)) {
      parts.add(button("back", "chevron-left", this::goHome));
      parts.add(button("model", "model", () -> menu = "models"));
      parts.add(button("bookmark", "bookmark", offence("bookmarked")));
      parts.add(button("share", chinese ? "分享此主题" : "Share this thread", offence("shared")));
    } else {
      parts.add(button("stop", busyLabel, () -> turn.stopped = true));
    }
    return parts;
  }

  private static Part composer() {
    return new Part("composer", "AXTextArea").with("AXValue", "");
  }

  private List<Part> rows() {
    var rows = new ArrayList<Part>();
    for (var turn : thread) {
      rows.add(text("row" + rows.size(), has(Fault.QUESTION_HIDDEN) ? "" : turn.question));
      if (has(Fault.QUOTA_SCREEN)) {
        rows.add(text("limit" + rows.size(), "You've reached your weekly limit"));
        continue;
      }
      for (var paragraph : turn.shown().split("\n\n")) {
        rows.add(new Part("row" + rows.size(), "AXTextArea").with("AXValue", drawn(paragraph)));
      }
      if (turn.isDone() || (has(Fault.COPY_BEFORE_LAST_WORD) && turn.wordsShown() > 0)) {
        rows.add(button("row" + rows.size(), "copy", () -> copy(turn)));
      }
    }
    return rows;
  }

  private Part popover() {
    var popover = group("popover " + menu).with("AXSubrole", "AXPopover");
    if (menu.equals("sources")) {
      return popover.add(
          sourceBox("web", chinese ? "网页, 在整个互联网上搜索" : "Web, Search the internet", "1", "0"),
          sourceBox("academic", chinese ? "学术, 搜索学术论文" : "Academic, Papers", 1, 0),
          sourceBox("finance", chinese ? "财务, 搜索财报" : "Finance, Filings", true, false),
          sourceBox("social", chinese ? "社交, 讨论" : "Social, Discussions", "1", "0"));
    }
    for (var row : MODELS) {
      var name = row.getFirst();
      popover.add(
          button(
                  "model " + name,
                  (chinese && name.equals("Best") ? "最佳" : name) + ", a capable model",
                  () -> {
                    menu = "";
                    if (!name.contains("Opus")) {
                      model = name;
                      preferences.put(MODEL_KEY, row.getLast());
                    }
                  })
              .with("AXSelected", false));
    }
    return popover;
  }
}
