package tests.desktop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static tests.mac.Part.button;
import static tests.mac.Part.group;
import static tests.mac.Part.text;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import tests.mac.Part;
import tests.support.Sandbox;

/** Plays {@code ai.perplexity.macv3}. No tree of it is public: the nesting here is made up. */
public final class CurrentApp extends StandInApp {
  private static final List<String> MODELS =
      List.of(
          "Best",
          "Sonar",
          "GPT-5.4",
          "GPT-5.4 Thinking",
          "Claude Sonnet 4.6",
          "Claude Sonnet 4.6 Thinking",
          "Claude Opus 4.6");

  public volatile String composer = "";
  public volatile String sendLabel = "arrow-up";

  /** No such menu is known to exist. */
  public volatile boolean hasSourceMenu;

  CurrentApp(Sandbox sandbox) throws IOException {
    super(sandbox, "ai.perplexity.macv3");
    plan("pro", 200);
  }

  public void plan(String tier, int proSearches) {
    preferences.put(
        "current_user__data",
        ("{\"email\":\"me@example.org\",\"subscription\":{\"tier\":\"" + tier + "\"}}")
            .getBytes(UTF_8));
    preferences.put(
        "remainingUsage",
        """
        {"modes": {
          "pro_search": {"available": %b, "remaining_detail": {"kind": "exact", "remaining": %d}},
          "research": {"available": true, "remaining_detail": {"kind": "not_provided", "remaining": 0}},
          "agentic_research": {"available": false, "remaining_detail": {"kind": "not_provided"}}}}
        """
            .formatted(proSearches > 0, proSearches)
            .getBytes(UTF_8));
  }

  @Override
  Part title(String key, List<Turn> earlier) {
    return group(key)
        .on("AXPress", () -> thread = earlier)
        .add(text(key + "text", earlier.getFirst().question));
  }

  @Override
  List<Part> window(List<Part> history) {
    var window = new Part("window", "AXWindow").with("AXSubrole", "AXStandardWindow");
    if (has(Fault.UNKNOWN_LAYOUT)) {
      return List.of(window.add(new Part("web", "AXWebArea")));
    }
    var sidebar = new ArrayList<Part>();
    sidebar.add(button("new", chinese ? "新会话" : "New Session", this::goHome));
    sidebar.add(button("find", chinese ? "搜索" : "Search", offence("searched the history")));
    sidebar.add(new Part("history", "AXScrollArea").add(history));
    sidebar.add(
        button(
            "account",
            has(Fault.SIGNED_OUT) ? "Sign in" : "Ada Example",
            offence("opened the account")));
    var pane = new ArrayList<Part>();
    if (has(Fault.OLD_COPY_BUTTON) && !turns.isEmpty()) {
      pane.add(button("lingering", "Copy", () -> copy(turns.getFirst())));
    }
    var page = new Part("page", "AXScrollArea");
    if (thread.isEmpty()) {
      page.add(text("greeting", "What do you want to know?"));
    }
    thread.forEach(turn -> page.add(parts(turn)));
    if (has(Fault.OLD_COPY_BUTTON_BELOW) && thread.isEmpty()) {
      pane.add(button("below", "Copy", () -> copy(turns.getFirst())));
    }
    pane.add(page);
    if (has(Fault.FLAT_LAYOUT)) {
      window.add(group("all").add(sidebar).add(pane).add(controls()));
    } else if (has(Fault.NO_GROUPS)) {
      window.add(sidebar.subList(0, 2)).add(history);
      thread.forEach(turn -> window.add(parts(turn)));
      window.add(controls());
    } else if (has(Fault.COPY_APART)) {
      var parts = thread.stream().flatMap(turn -> parts(turn).stream()).toList();
      var apart = parts.stream().dropWhile(part -> !part.key.endsWith(" copy")).toList();
      window.add(sidebar).add(group("page").add(parts.subList(0, parts.size() - apart.size())));
      window.add(apart).add(group("bar").add(controls()));
    } else if (has(Fault.COMPOSER_APART)) {
      var controls = controls();
      var send = controls.removeLast();
      window.add(
          group("split").add(group("sidebar").add(sidebar), group("pane").add(pane)),
          group("bar").add(group("box").add(controls), group("end").add(send)));
    } else {
      window.add(
          group("split")
              .add(
                  group("sidebar").add(sidebar),
                  group("pane").add(pane).add(group("bar").add(controls()))));
    }
    if (!menu.isEmpty()) {
      window.add(menu());
    }
    return List.of(window);
  }

  private List<Part> parts(Turn turn) {
    var key = "turn" + turn.number + " ";
    var parts = new ArrayList<Part>();
    var asked =
        turn.question.length() > 300 ? turn.question.substring(0, 300) + "…" : turn.question;
    if (has(Fault.QUESTION_IN_PARAGRAPHS)) {
      for (var paragraph : asked.split("\n\n")) {
        parts.add(text(key + parts.size(), drawn(paragraph)));
      }
      parts.add(button(key + "copy question", "Copy", () -> clipboard.setText(turn.question)));
    } else if (!has(Fault.QUESTION_HIDDEN)) {
      parts.add(text(key + "question", asked));
    }
    if (has(Fault.QUOTA_SCREEN)) {
      parts.add(text(key + "limit", "You've reached your weekly limit"));
      return parts;
    }
    if (!has(Fault.NO_HEADING)) {
      parts.add(text(key + "heading", chinese ? "答案" : "Answer"));
    }
    if (turn.wordsShown() == 0) {
      parts.add(text(key + "activity", "Searching the web"));
      return parts;
    }
    for (var paragraph : turn.shown().split("\n\n")) {
      parts.add(text(key + parts.size(), drawn(paragraph)));
      if (paragraph.startsWith("```")) {
        parts.add(button(key + parts.size(), "Copy", () -> clipboard.setText(drawn(paragraph))));
      }
    }
    var old = button("below", "Copy", () -> copy(turns.getFirst()));
    if (!turn.isDone() && has(Fault.OLD_COPY_BUTTON_BELOW)) {
      parts.add(old);
    }
    boolean ended =
        has(Fault.COPY_LAGS_WITH_THE_TREE) ? turn.shown().equals(turn.text) : turn.isDone();
    if (ended || has(Fault.COPY_BEFORE_LAST_WORD)) {
      if (!turn.urls.isEmpty()) {
        parts.add(button(key + "sources", "Sources", () -> menu = "citations"));
      }
      parts.add(button(key + "copy", chinese ? "复制" : "Copy", () -> copy(turn)));
      if (has(Fault.OLD_COPY_BUTTON_BELOW)) {
        parts.add(old);
      }
      parts.add(button(key + "share", "Share", offence("shared the thread")));
      if (turn == thread.getLast()) {
        parts.add(text(key + "related", "Related"));
        parts.add(text(key + "suggestion", "And what about the second one?"));
        parts.add(button(key + "ask", "arrow-right", offence("asked a suggested question")));
        parts.add(button(key + "ask2", "Claude or GPT", offence("asked a suggested question")));
      }
    }
    return parts;
  }

  private List<Part> controls() {
    var controls = new ArrayList<Part>();
    controls.add(
        new Part("composer", "AXTextArea")
            .with("AXValue", composer)
            .onWrite(typed -> composer = faults.remove(Fault.FIRST_WRITE_VANISHES) ? "" : typed));
    boolean computer = mode.equals("computer");
    controls.add(
        button("search", chinese ? "搜索" : "Search", () -> choose("search"))
            .with("AXValue", computer ? "Off" : "On"));
    controls.add(
        button("computer", "Computer", offence("pressed Computer"))
            .with("AXValue", computer ? "On" : "Off"));
    controls.add(button("browser", "Control browser", offence("pressed Control browser")));
    controls.add(button("research", "Deep research", () -> choose("research")));
    controls.add(button("council", "Model council", () -> choose("agentic_research")));
    controls.add(button("learn", "Learn step by step", () -> choose("study")));
    if (hasSourceMenu) {
      controls.add(button("globe", "globe", () -> menu = menu.isEmpty() ? "sources" : ""));
    }
    controls.add(
        new Part("picker", "AXPopUpButton")
            .with("AXDescription", model)
            .on("AXPress", () -> menu = menu.isEmpty() ? "models" : ""));
    if (!thread.isEmpty() && thread.getLast().showsBusyControl()) {
      controls.add(button("stop", busyLabel, () -> thread.getLast().stopped = true));
    }
    if (!thread.isEmpty() && has(Fault.NEW_BUTTON_STAYS)) {
      controls.add(button("rewrite", "wand", offence("pressed an unknown button")));
    }
    controls.add(
        button("send", composer.isEmpty() ? "" : sendLabel, this::send)
            .with("AXEnabled", !composer.isEmpty())
            .reporting(has(Fault.SEND_REPORTS_FAILURE) ? -25204 : 0));
    return controls;
  }

  public synchronized void choose(String id) {
    if (!has(Fault.STUCK_IN_COMPUTER_MODE)) {
      mode = id;
      if (!has(Fault.MODES_LEAVE_NO_TRACE)) {
        preferences.put("currentSearchModeID", id);
      }
    }
  }

  private void send() {
    if (mode.equals("computer") || composer.isEmpty() || !menu.isEmpty()) {
      offences.add(
          "sent \"" + composer + "\" in " + mode + " mode under the menu \"" + menu + "\"");
    }
    submit(composer);
    composer = has(Fault.SEND_IGNORED) ? composer : "";
  }

  private Part menu() {
    var popup = new Part("menu " + menu, menu.equals("upgrade") ? "AXSheet" : "AXPopover");
    switch (menu) {
      case "models" -> {
        for (var name : MODELS) {
          popup.add(
              group("row " + name)
                  .add(text("name " + name, name), text("blurb " + name, "A capable model"))
                  .on(
                      "AXPress",
                      () -> {
                        menu = name.contains("Opus") ? "upgrade" : "";
                        model = menu.isEmpty() ? name : model;
                      }));
        }
      }
      case "upgrade" ->
          popup.add(
              button("buy", "Upgrade to Max", offence("pressed Upgrade")),
              button("later", "Not now", () -> menu = ""));
      case "sources" ->
          Stream.of("Web", "Academic", "Social")
              .forEach(
                  name -> popup.add(sourceBox(name.toLowerCase(Locale.ROOT), name, true, false)));
      default -> {
        popup.on("AXCancel", () -> menu = "");
        for (var url : thread.getLast().urls) {
          popup.add(
              new Part(url, "AXLink")
                  .with("AXDescription", "A page")
                  .with("AXURL", URI.create(url)));
        }
      }
    }
    return popup;
  }
}
