package lib.web;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.Citation;
import lib.core.Failure;
import lib.core.Handle;
import lib.core.Mode;
import lib.core.Reason;
import lib.core.Sources;
import lib.core.Text;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** Judges a finished turn. The site reports most of its failures as ordinary answers. */
public final class AnswerReader {
  private AnswerReader() {}

  /** The answer with whatever the reader must know, or the failure that it really is. */
  public static Answer of(ThreadEntry entry, Handle run, String base, List<String> earlierNotes) {
    RunLocator locator = RunLocator.of(run);
    String text = entry.text();
    Failure failure = failure(entry, text);
    if (failure != null) {
      throw failure.withFate(Failure.Fate.SPENT);
    }
    Sources.Cited cited = sources(entry).cite(text);
    String served = Text.brief(entry.field("display_model").text(), 80);
    List<String> notes = new ArrayList<>(earlierNotes);
    addSwaps(notes, locator, served, entry.field("search_mode").text());
    if (entry.wasStopped()) {
      notes.add("The run was stopped before it finished, so the answer is incomplete.");
    }
    String address = base + Site.threadPage(locator.thread());
    if (entry.lacksReport()) {
      notes.add(
          "This answer is incomplete: Perplexity did not send the finished report. See " + address);
    }
    if (locator.incognito() && entry.field("privacy_state").text().equals("NONE")) {
      notes.add("Perplexity did not treat the question as incognito. Delete it at " + address);
    }
    if (upsell(entry).contains("quota")) {
      notes.add("Perplexity says that your quota is low or used up.");
    }
    if (!entry.lapsedQuestions().isEmpty()) {
      notes.add(
          "Perplexity went on without answers to its questions: "
              + Text.brief(String.join(" ", entry.lapsedQuestions()), 500));
    }
    if (entry.madeFiles()) {
      notes.add("What else it made is in the thread: " + address);
    }
    if (cited.citations().isEmpty() && cited.notes().isEmpty()) {
      notes.add("Perplexity gave no sources for this answer.");
    }
    notes.addAll(cited.notes());
    return new Answer(
        cited.text(),
        cited.citations(),
        locator.mode(),
        served.isEmpty() ? "unknown" : served,
        Backend.WEB,
        locator.id(),
        null,
        notes,
        List.of(),
        cited.reasoning());
  }

  private static Sources sources(ThreadEntry entry) {
    Sources sources = new Sources();
    int index = 0;
    for (Json page : entry.sources()) {
      index++;
      String day = page.get("timestamp").text().split("[T ]", -1)[0];
      sources.add(
          new Citation(
              index,
              page.get("name").text(),
              page.get("url").text(),
              page.get("snippet").text(),
              day));
    }
    return sources;
  }

  private static void addSwaps(List<String> notes, RunLocator locator, String served, String mode) {
    // Best and the council are served by whichever models they choose.
    boolean anyModel =
        List.of(Site.BEST, Site.BASIC).contains(locator.model()) || locator.mode() == Mode.COUNCIL;
    if (!anyModel && !served.equals(locator.model())) {
      notes.add(
          "You asked for "
              + locator.model()
              + ", but "
              + (served.isEmpty() ? "Perplexity did not say which model" : served)
              + " answered.");
    }
    if (!mode.isEmpty() && !mode.equalsIgnoreCase(Site.names(locator.mode()).reported())) {
      notes.add(
          "You asked for "
              + locator.mode()
              + " mode, but Perplexity ran "
              + Text.brief(mode, 40).toLowerCase(Locale.ROOT)
              + ".");
    }
  }

  private static @Nullable Failure failure(ThreadEntry entry, String text) {
    String upsell = upsell(entry);
    if (upsell.equals("fraud_authwall_upsell")) {
      return SiteRefusals.login("Perplexity showed its sign-up wall in place of an answer.");
    }
    if (upsell.equals("logged_out_thread_sign_in")
        || entry.field("upsell_information").get("upsell_type").text().equals("LOGIN")) {
      return SiteRefusals.login("The login has expired: Perplexity answered as to a visitor.");
    }
    String code = Text.brief(entry.field("error_code").text(), 80);
    if (code.contains("RATE_LIMITED") || (text.isBlank() && upsell.contains("quota"))) {
      return Failure.failed(
              "Your Perplexity quota is used up" + (code.isEmpty() ? "." : " (" + code + ")."),
              SiteRefusals.WAIT_FOR_QUOTA)
          .because(Reason.NO_QUOTA);
    }
    if (entry.hasFailed()) {
      String said = entry.field("text").text();
      String detail = Text.brief(code + " " + (said.startsWith("[") ? "" : said), 200);
      return Failure.failed(
          "Perplexity failed to answer" + (detail.isEmpty() ? "." : ": " + detail), "Try again.");
    }
    if (!text.isBlank()) {
      return null;
    }
    return entry.wasStopped()
        ? Failure.failed("The run was stopped before it had an answer.", "Ask again.")
        : Failure.failed(
            "Perplexity finished with no answer that pplx can read; it may be in your Library.",
            SiteRefusals.SITE_CHANGED);
  }

  private static String upsell(ThreadEntry entry) {
    return entry.field("upsell_information").get("name").text();
  }
}
