package lib.web;

import java.util.ArrayList;
import java.util.List;
import lib.core.Answer;
import lib.core.Attachment;
import lib.core.Conversation;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Question;
import lib.core.StopSignal;
import org.jspecify.annotations.Nullable;

/** The road of one question through a tab, or of the wait for one that was asked earlier. */
final class Asking {
  private final Tabs tabs;
  private final String base;
  private final Patience patience;
  private final Events events;
  private final StopSignal stop;
  private final List<String> notes = new ArrayList<>();
  private @Nullable Follower follower;

  Asking(Tabs tabs, String base, Patience patience, Events events, StopSignal stop) {
    this.tabs = tabs;
    this.base = base;
    this.patience = patience;
    this.events = events;
    this.stop = stop;
  }

  Answer ask(Question question) {
    Conversation conversation = question.conversation();
    Ticket after = conversation == null ? null : Ticket.of(conversation.last());
    if (after != null && after.thread().isEmpty()) {
      throw Failure.usage(
          "That run has no thread to follow up in.",
          "Collect it first: `pplx history show " + after.id() + "`.");
    }
    try (Visit visit = tabs.forQuestion(events, stop)) {
      visit.openComposer(after);
      Account account = Account.of(visit);
      Order order = Order.of(question, account, () -> new Models(visit.get(Site.MODELS), account));
      Composer.Sent sent = new Composer(visit, patience, events).send(order, after);
      events.progress("Asking Perplexity");
      notes.addAll(sent.notes());
      if (question.files().stream().anyMatch(Asking::isLongText)) {
        notes.add("On the web app the model may read only parts of a long attached file.");
      }
      return finish(visit, sent.ticket(), sent.reply());
    } catch (Failure failure) {
      if (follower == null || !Browser.wasLost(failure) || stop.requested()) {
        throw failure;
      }
      return collect(follower.ticket());
    }
  }

  Answer collect(Ticket ticket) {
    boolean following = false;
    try (Visit visit = tabs.forQuestion(events, stop)) {
      visit.openSite();
      Account.requireUser(visit);
      following = true;
      return finish(visit, ticket, null);
    } catch (Failure failure) {
      if (following) {
        throw failure;
      }
      // A cancel that came before there was a page must still reach the run.
      throw stop.endsRun() && cancel(ticket)
          ? Failure.interrupted().withFate(Failure.Fate.SPENT)
          : stillRunning(failure);
    }
  }

  private boolean cancel(Ticket ticket) {
    try (Visit visit = tabs.forLookUp(Events.NONE, Limit.of(patience.page()))) {
      visit.openSite();
      return new Follower(visit, ticket, null, patience, Events.NONE).cancel();
    } catch (Failure e) {
      return false;
    }
  }

  private Answer finish(Visit visit, Ticket ticket, @Nullable Reply reply) {
    Follower run = new Follower(visit, ticket, reply, patience, events);
    follower = run;
    Entry entry;
    try {
      entry = run.follow();
    } catch (Failure failure) {
      if (run.refusal() != null || failure.fate() == Failure.Fate.SPENT) {
        throw failure;
      }
      throw stop.endsRun() && run.cancel()
          ? failure.withFate(Failure.Fate.SPENT)
          : stillRunning(failure);
    }
    if (!ticket.thread().isEmpty() && !ticket.thread().equals(run.ticket().thread())) {
      notes.add("Perplexity answered in a new thread, so it may not have seen the earlier turns.");
    }
    Answer answer = Verdict.of(entry, run.ticket().handle(), base, notes);
    if (run.pageSawTheEnd()) {
      visit.keepPageAs(ticket.id());
    }
    return answer;
  }

  /**
   * The hint will give way to how to collect the run, so a repair that must come first moves up.
   */
  private static Failure stillRunning(Failure failure) {
    String repair = failure.kind() == Failure.Kind.SETUP ? " " + failure.hint() : "";
    return failure
        .withText(failure.getMessage() + repair, failure.hint())
        .withFate(Failure.Fate.RUNNING);
  }

  private static boolean isLongText(Attachment file) {
    return file.mediaType().startsWith("text/") && file.content().length > Site.ATTACHMENT_EXCERPT;
  }
}
