package lib.web;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import lib.core.Answer;
import lib.core.Attachment;
import lib.core.Failure;
import lib.core.Question;
import lib.core.Reason;
import lib.host.Host;
import lib.host.Invocation;
import org.jspecify.annotations.Nullable;

/**
 * Takes one question to its answer, or waits for one that was asked earlier. It may pass through
 * several browsers: a question that has not left is put again, and one that has is only followed.
 */
final class QuestionFlow {
  private final Host host;
  private final TabPool tabs;
  private final WebTimeouts timeouts;
  private final Caller caller;
  private final List<String> notes = new ArrayList<>();

  /** Null until the question has left, and again if the site refuses it. */
  private @Nullable RunLocator run;

  private String intendedThread = "";
  private boolean cancelTried;

  QuestionFlow(Host host, TabPool tabs, WebTimeouts timeouts, Caller caller) {
    this.host = host;
    this.tabs = tabs;
    this.timeouts = timeouts;
    this.caller = caller;
  }

  Answer ask(Question question) {
    RunLocator after = RunLocator.before(question);
    if (after != null && after.thread().isEmpty()) {
      throw Failure.usage(
          "That run has no thread to follow up in.",
          "Collect it first: `pplx history show " + after.id() + "`.");
    }
    intendedThread = after == null ? "" : after.thread();
    return inTab(lease -> run == null ? send(lease, question, after) : rejoin(lease));
  }

  Answer collect(RunLocator earlier) {
    run = earlier;
    return inTab(this::rejoin);
  }

  private Answer inTab(Function<TabLease, Answer> work) {
    try (LockFile.Held _ = QuestionSlots.take(new LockFile(Profile.of(host)), caller)) {
      return tabs.use(caller, work);
    } catch (RuntimeException | Error thrown) {
      Failure failure = Failure.of(thrown);
      if (run == null || (failure.fate() == Failure.Fate.SPENT && failure.reason() != Reason.BUG)) {
        throw failure;
      }
      // A cancel that came while there was no page must still reach the run.
      throw caller.stop.endsRun() && !cancelTried && cancel(run)
          ? Failure.interrupted().withFate(Failure.Fate.SPENT)
          : stillRunning(failure);
    }
  }

  private Answer send(TabLease lease, Question question, @Nullable RunLocator after) {
    lease.openComposer(after);
    Account account = Account.of(lease);
    AskParameters parameters =
        AskParameters.of(question, account, () -> new ModelPicker(lease.get(Site.MODELS), account));
    Composer.Sent sent = new Composer(lease, timeouts).send(parameters, after);
    run = sent.locator();
    notes.clear();
    notes.addAll(sent.notes());
    if (parameters.model().equals(Site.BASIC)) {
      notes.add("Your Pro searches are used up, so this is a basic answer.");
    }
    if (question.files().stream().anyMatch(QuestionFlow::isLongText)) {
      notes.add("On the web app the model may read only parts of a long attached file.");
    }
    caller.events.progress("Asking Perplexity");
    return follow(lease, sent.reply());
  }

  private Answer rejoin(TabLease lease) {
    lease.openSite();
    Account.requireUser(lease);
    return follow(lease, null);
  }

  private Answer follow(TabLease lease, @Nullable PageReply reply) {
    RunFollower follower = new RunFollower(lease, Objects.requireNonNull(run), reply, timeouts);
    ThreadEntry entry;
    try {
      entry = follower.follow();
    } catch (Failure failure) {
      if (follower.refusal() == null
          && failure.fate() != Failure.Fate.SPENT
          && caller.stop.endsRun()) {
        cancelTried = true;
        throw follower.cancel() ? failure.withFate(Failure.Fate.SPENT) : failure;
      }
      throw failure;
    } finally {
      run = follower.refusal() == null ? follower.locator() : null;
    }
    RunLocator found = follower.locator();
    if (!intendedThread.isEmpty() && !intendedThread.equals(found.thread())) {
      notes.add("Perplexity answered in a new thread, so it may not have seen the earlier turns.");
    }
    Answer answer = AnswerReader.of(entry, found.handle(), Site.base(host), notes);
    if (follower.pageSawTheEnd()) {
      lease.keepPageAs(found.id());
    }
    return answer;
  }

  private boolean cancel(RunLocator locator) {
    try {
      return tabs.use(
          caller.afterwards(timeouts.page()),
          lease -> {
            lease.openSite();
            return new RunFollower(lease, locator, null, timeouts).cancel();
          });
    } catch (Failure e) {
      return false;
    }
  }

  /**
   * The client replaces a running run's hint with how to collect it. A repair that must come first,
   * such as a login, is therefore added to the message.
   */
  private Failure stillRunning(Failure failure) {
    String repair =
        failure.kind() == Failure.Kind.SETUP ? " " + Invocation.inHint(host, failure.hint()) : "";
    return failure
        .withText(failure.getMessage() + repair, failure.hint())
        .withFate(Failure.Fate.RUNNING);
  }

  private static boolean isLongText(Attachment file) {
    return file.mediaType().startsWith("text/") && file.content().length > Site.ATTACHMENT_EXCERPT;
  }
}
