package lib.mcp;

import static lib.mcp.ToolSchema.arrayOf;
import static lib.mcp.ToolSchema.number;
import static lib.mcp.ToolSchema.object;
import static lib.mcp.ToolSchema.string;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import lib.client.Client;
import lib.core.Deadline;
import lib.core.Failure;
import lib.core.Money;
import lib.core.PageReader;
import lib.core.PageReader.PageRequest;
import lib.core.StopSignal;
import lib.core.Ticker;
import lib.host.Json;
import lib.host.Threads;
import lib.mcp.McpTool.Effect;
import org.jspecify.annotations.Nullable;

/** {@code fetch}. Recent readings are kept, so that their further pages cost nothing. */
final class FetchTool {
  /** Keeps a call that a client may allow without asking to five cents. */
  private static final int MAX_URLS = 50;

  /** How long a reading that nobody got stands for a new one. */
  private static final Duration FRESH = Duration.ofHours(1);

  private static final int READINGS_KEPT = 32;
  private static final long CHARACTERS_KEPT = 16 << 20;

  /**
   * What was read, cut into pages.
   *
   * @param ends where each page ends in the text
   * @param failures a sentence for each URL that was not read
   */
  private record Fetched(String text, List<Integer> ends, List<String> failures, double costUsd) {}

  /**
   * A reading that may still be on its way.
   *
   * @param replaced the hash of the text that an earlier caller may still be paging through
   */
  private record Kept(
      CompletableFuture<Fetched> fetched,
      Deadline fresh,
      @Nullable Integer replaced,
      AtomicBoolean delivered) {
    /** Empty until it has been read. */
    String text() {
      return fetched.state() == Future.State.SUCCESS ? fetched.resultNow().text() : "";
    }

    boolean differsFromReplaced() {
      return replaced != null && replaced != text().hashCode();
    }
  }

  private final Client client;
  private final Ticker ticker;
  private final SequencedMap<PageRequest, Kept> kept = new LinkedHashMap<>();

  FetchTool(Client client, Ticker ticker) {
    this.ticker = ticker;
    this.client = client;
  }

  McpTool tool() {
    return McpTool.named("fetch", Effect.PAID)
        .title("Read web pages")
        .useFor("to read pages whose URLs you have, such as an answer's sources")
        .description(
            "Read web pages as Markdown, or with query only their passages about it. Takes"
                + " seconds. Always uses the API, at a tenth of a cent for each page read.")
        .required("urls", arrayOf(string()).described("Up to 50 http or https URLs."))
        .optional("query", string().described("What to look for. Leave out for whole pages."))
        .optional("page", ToolArguments.pageSchema())
        .output(
            PagePosition.describe(
                object()
                    .required("content", string())
                    .required("notes", arrayOf(string()))
                    .required("cost_usd", number())))
        .handler(this::fetch);
  }

  private ToolResult fetch(ToolArguments arguments, ToolCall call) {
    List<String> urls = arguments.urls("urls");
    if (urls.size() > MAX_URLS) {
      throw Failure.usage("urls has more than " + MAX_URLS + " URLs.", "Read fewer at once.");
    }
    int number = arguments.page();
    Kept reading = reading(new PageRequest(urls, arguments.text("query")), number);
    Fetched fetched =
        call.resultOf(
            reading.fetched, "Reading", "Make the same call again. It joins this one, for free.");
    PagePosition position =
        new PagePosition(number, fetched.ends().size(), "fetch with the same arguments");
    boolean isFirstDelivery = !reading.delivered.getAndSet(true);
    List<String> notes = new ArrayList<>(fetched.failures());
    if (number > 1 && (isFirstDelivery || reading.differsFromReplaced())) {
      notes.add("The pages were read anew, so this may not join up with an earlier page.");
    }
    String content =
        fetched
            .text()
            .substring(
                number == 1 ? 0 : fetched.ends().get(number - 2), fetched.ends().get(number - 1));
    double cost = isFirstDelivery ? fetched.costUsd() : 0;
    Map<String, Object> data =
        Json.with("content", content).with("notes", notes).with("cost_usd", cost);
    data.putAll(position.fields());
    String text =
        content
            + AnswerShape.noteLines(notes)
            + "\n\napi · "
            + Money.format(cost)
            + position.line();
    return ToolResult.of(
        text, data, (int) urls.stream().distinct().count() - fetched.failures().size());
  }

  /** A first page is read afresh, unless an earlier call paid for a reading and never got it. */
  private synchronized Kept reading(PageRequest request, int page) {
    Kept reading = kept.remove(request);
    if (reading == null
        || reading.fetched.isCompletedExceptionally()
        || (page == 1 && (reading.delivered.get() || reading.fresh.passed()))) {
      reading =
          new Kept(
              CompletableFuture.supplyAsync(() -> read(request), Threads::inBackground),
              ticker.in(FRESH),
              reading != null && reading.delivered.get() ? reading.text().hashCode() : null,
              new AtomicBoolean());
    }
    makeRoom();
    kept.put(request, reading);
    return reading;
  }

  /** Forgets the oldest readings, but none that is on its way, since its caller would pay again. */
  private void makeRoom() {
    Iterator<Kept> oldestFirst = kept.values().iterator();
    while (oldestFirst.hasNext()
        && (kept.size() >= READINGS_KEPT
            || kept.values().stream().mapToLong(one -> one.text().length()).sum()
                > CHARACTERS_KEPT)) {
      if (oldestFirst.next().fetched.isDone()) {
        oldestFirst.remove();
      }
    }
  }

  private Fetched read(PageRequest request) {
    PageReader.Reading reading = client.read(request, new StopSignal());
    List<String> failures = reading.failed().stream().map(PageReader.Page::whyUnread).toList();
    String text = reading.markdown();
    if (text.isEmpty()) {
      throw Failure.failed(
          String.join(" ", failures),
          "Nothing was billed. Check the URLs, or search for other pages.");
    }
    return new Fetched(
        text, AnswerPages.ends(text, AnswerPages.CHARACTERS), failures, reading.costUsd());
  }
}
