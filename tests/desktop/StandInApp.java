package tests.desktop;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import lib.desktop.AppTimeouts;
import lib.desktop.DesktopBackend;
import tests.mac.Part;
import tests.mac.StandInMac;
import tests.support.Sandbox;

/**
 * A Mac with a Perplexity app running on it. {@link #backend()} drives it from this JVM; for a real
 * process, add {@link #jvmOptions()} to the sandbox's. {@link #callDelay}, {@link #elements} and
 * {@link #wordDelay} set its speed and size.
 */
public abstract class StandInApp extends StandInMac {
  /** Ways in which the apps have been seen to misbehave, or well might. */
  public enum Fault {
    SIGNED_OUT,
    QUOTA_SCREEN,
    UNKNOWN_LAYOUT,
    FIRST_WRITE_VANISHES,
    FIRST_NEW_THREAD_IGNORED,
    NEW_THREAD_IGNORED,
    SEND_REPORTS_FAILURE,
    SEND_IGNORED,
    OLD_COPY_BUTTON,
    OLD_COPY_BUTTON_BELOW,
    FIRST_COPY_IGNORED,
    COPY_IGNORED,
    COPY_GIVES_OLD_ANSWER,
    COPY_WITHOUT_SOURCES,
    COPY_BEFORE_LAST_WORD,
    /** The buttons below an answer reach the tree only with its last word. */
    COPY_LAGS_WITH_THE_TREE,
    /** The busy control is missing at the second word, and during pauses. */
    BUSY_CONTROL_FLICKERS,
    /** The busy control is missing during pauses only. */
    BUSY_CONTROL_GOES_IN_PAUSES,
    /** The busy control goes after two words, while the answer is still being written. */
    BUSY_CONTROL_GOES_EARLY,
    /** A thread has a button by the composer that the home page lacks. */
    NEW_BUTTON_STAYS,
    STUCK_IN_COMPUTER_MODE,
    MODES_LEAVE_NO_TRACE,
    FLAT_LAYOUT,
    /** Titles, turns and controls are all children of the window. */
    NO_GROUPS,
    /** One group holds the sidebar and the thread, and the send button is apart from the box. */
    COMPOSER_APART,
    /** The Copy button is outside the group that holds its thread. */
    COPY_APART,
    NO_HEADING,
    QUESTION_HIDDEN,
    QUESTION_IN_PARAGRAPHS,
    URL_STARTS_NEW_THREAD,
    SCROLLER_DROPS_OUT
  }

  /** One question as the app took it, and its answer. */
  public final class Turn {
    public final String question;
    public final String mode = StandInApp.this.mode;
    public final String model = StandInApp.this.model;
    public final Set<String> sources = Set.copyOf(StandInApp.this.sources);
    public volatile boolean stopped;
    final int number = turns.size();
    final String text;
    final List<String> urls;
    private final List<String> words;
    private final long pace = wordDelay.toNanos();
    private final Map<Integer, Duration> gaps = Map.copyOf(pauses);
    private final long start = sandbox.ticker.nanos();
    private int held = holdAtWord;

    Turn(String question) {
      this.question = question;
      var script = scripts.poll();
      text =
          script != null
              ? script.getKey()
              : "The answer to “" + question + "” is number " + number + ".[1]";
      urls = script != null ? script.getValue() : List.of("https://example.org/" + number);
      words = List.of(text.split("(?<=\\s)(?=\\S)"));
    }

    private int wordsWritten(Duration ago) {
      long now = sandbox.ticker.nanos() - ago.toNanos();
      int count = 0;
      for (long at = start; count < Math.min(held, words.size()); count++) {
        at += pace + gaps.getOrDefault(count, Duration.ZERO).toNanos();
        if (at - now > 0) {
          break;
        }
      }
      return count;
    }

    int wordsWritten() {
      return wordsWritten(Duration.ZERO);
    }

    int wordsShown() {
      return Math.min(treeStopsAtWord, wordsWritten(treeLag));
    }

    /** What Copy gives. */
    String written() {
      return String.join("", words.subList(0, wordsWritten()));
    }

    /** What the tree holds. */
    String shown() {
      return String.join("", words.subList(0, wordsShown()));
    }

    boolean isDone() {
      return wordsWritten() == words.size();
    }

    boolean showsBusyControl() {
      return !busyLabel.isEmpty()
          && !isDone()
          && !stopped
          && !(has(Fault.BUSY_CONTROL_FLICKERS)
              && (wordsWritten() == 2 || gaps.containsKey(wordsWritten())))
          && !(has(Fault.BUSY_CONTROL_GOES_IN_PAUSES) && gaps.containsKey(wordsWritten()))
          && !(has(Fault.BUSY_CONTROL_GOES_EARLY) && wordsWritten() > 2);
    }

    /** When the last word is written if nothing holds it up, on the sandbox's clock. */
    public long lastWordAt() {
      return start
          + pace * words.size()
          + gaps.values().stream().mapToLong(Duration::toNanos).sum();
    }
  }

  public final Set<Fault> faults = ConcurrentHashMap.newKeySet();
  public final List<Turn> turns = new CopyOnWriteArrayList<>();
  public final List<List<Turn>> threads = new CopyOnWriteArrayList<>();
  public final Set<String> sources = ConcurrentHashMap.newKeySet();

  /** How many elements the window has; the list of earlier threads makes up the number. */
  public volatile int elements = 80;

  /** The time from one word of an answer to the next. */
  public volatile Duration wordDelay = Duration.ZERO;

  /** New answers pause for so long once they have this many words. */
  public final Map<Integer, Duration> pauses = new ConcurrentHashMap<>();

  /** How far the text in the tree is behind the text that Copy gives. */
  public volatile Duration treeLag = Duration.ZERO;

  /** The tree shows no more of an answer than this, though Copy gives all of it. */
  public volatile int treeStopsAtWord = Integer.MAX_VALUE;

  /** The label of the button that shows while an answer is written; empty for no such button. */
  public volatile String busyLabel = "";

  /** New answers stop after this many words until {@link #finish}. */
  public volatile int holdAtWord = Integer.MAX_VALUE;

  /** How long the clipboard stays empty in the middle of a copy. */
  public volatile Duration copyDelay = Duration.ZERO;

  /** Runs when the app has written to the clipboard, before the press returns. */
  public volatile Runnable afterCopy = () -> {};

  public volatile boolean chinese;
  public volatile String model = "Best";
  public volatile String mode = "search";
  public volatile int sendPresses;

  /** The open thread; empty on the home page. */
  List<Turn> thread = List.of();

  /** The open menu, if any. */
  String menu = "";

  private final Queue<Map.Entry<String, List<String>>> scripts = new ConcurrentLinkedQueue<>();
  private Object lastDrawn;

  StandInApp(Sandbox sandbox, String bundleId) throws IOException {
    super(sandbox);
    sources.add("web");
    preferences.put("currentSearchModeID", "search");
    preferences.put("authToken", "secret-login-token");
    install("Perplexity.app", bundleId, false);
    launch();
  }

  public static CurrentApp current(Sandbox sandbox) throws IOException {
    return new CurrentApp(sandbox);
  }

  public static LegacyApp legacy(Sandbox sandbox) throws IOException {
    return new LegacyApp(sandbox);
  }

  /** The backend with the waits that users get. */
  public DesktopBackend backend() {
    return new DesktopBackend(os(), AppTimeouts.USUAL);
  }

  /** The next answer, in which {@code [n]} means the n-th URL. */
  public void willAnswer(String text, List<String> urls) {
    scripts.add(Map.entry(text, urls));
  }

  /** Lets every held answer run to its end. */
  public synchronized void finish() {
    holdAtWord = Integer.MAX_VALUE;
    turns.forEach(turn -> turn.held = Integer.MAX_VALUE);
  }

  /** The user clicks on a thread. */
  public synchronized void show(List<Turn> chosen) {
    thread = chosen;
    touched();
  }

  /** How many elements are in the window now. */
  public synchronized int size() {
    return windows().stream().mapToInt(Part::size).sum();
  }

  abstract List<Part> window(List<Part> history);

  private List<Part> windows() {
    var history = new ArrayList<Part>();
    for (var earlier : threads.reversed().subList(0, Math.min(threads.size(), 20))) {
      history.add(title("title" + earlier.getFirst().number, earlier));
    }
    for (int room = elements - window(history).stream().mapToInt(Part::size).sum();
        room > 0;
        room--) {
      history.add(Part.button("old" + room, "private topic " + room, () -> {}));
    }
    return window(history);
  }

  abstract Part title(String key, List<Turn> earlier);

  @Override
  protected List<Part> draw() {
    var state =
        List.of(
            thread.isEmpty() ? 0 : thread.getLast().wordsShown(),
            thread.isEmpty() ? 0 : thread.getLast().wordsWritten(),
            Set.copyOf(faults),
            elements,
            model,
            mode,
            chinese);
    if (state.equals(lastDrawn)) {
      return null;
    }
    lastDrawn = state;
    return windows();
  }

  @Override
  protected void touched() {
    lastDrawn = null;
  }

  boolean has(Fault fault) {
    return faults.contains(fault);
  }

  void goHome() {
    if (!faults.remove(Fault.FIRST_NEW_THREAD_IGNORED) && !has(Fault.NEW_THREAD_IGNORED)) {
      thread = List.of();
    }
  }

  void submit(String question) {
    sendPresses++;
    if (has(Fault.SEND_IGNORED)) {
      return;
    }
    if (thread.isEmpty() || has(Fault.URL_STARTS_NEW_THREAD)) {
      thread = new CopyOnWriteArrayList<>();
      threads.add(thread);
    }
    var turn = new Turn(question);
    thread.add(turn);
    turns.add(turn);
  }

  void copy(Turn pressed) {
    if (faults.remove(Fault.FIRST_COPY_IGNORED) || has(Fault.COPY_IGNORED)) {
      return;
    }
    var turn = has(Fault.COPY_GIVES_OLD_ANSWER) ? turns.getFirst() : pressed;
    var text = new StringBuilder(turn.written());
    if (!turn.urls.isEmpty() && !has(Fault.COPY_WITHOUT_SOURCES)) {
      text.append(chinese ? "\n\n来源\n" : "\n\nSources\n");
      for (int i = 1; i <= turn.urls.size(); i++) {
        text.append("[" + i + "] Page " + i + " - Example " + turn.urls.get(i - 1) + "\n");
      }
    }
    if (copyDelay.isZero()) {
      clipboard.setText(text.toString());
      afterCopy.run();
    } else {
      clipboard.set(List.of());
      CompletableFuture.delayedExecutor(copyDelay.toNanos(), TimeUnit.NANOSECONDS)
          .execute(() -> clipboard.fill(text.toString()));
    }
  }

  /** Markdown as it is drawn: no markup, and a placeholder for each citation chip. */
  static String drawn(String markdown) {
    return markdown
        .replaceAll("(?<![a-z])\\[\\d+]", "\uFFFC")
        .replaceAll("\\[([^]]*)]\\(http[^)]*\\)", "$1")
        .replaceAll("```\\w*|[`*#]", "")
        .strip();
  }

  Part sourceBox(String source, String description, Object on, Object off) {
    return new Part("source " + source, "AXCheckBox")
        .with("AXDescription", description)
        .with("AXValue", sources.contains(source) ? on : off)
        .on(
            "AXPress",
            () -> {
              if (!sources.add(source) && sources.size() > 1) {
                sources.remove(source);
              }
            });
  }

  Runnable offence(String what) {
    return () -> offences.add(what);
  }
}
