package tests.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static lib.core.Failure.Fate.RUNNING;
import static lib.core.Failure.Fate.SPENT;
import static lib.core.Failure.Fate.UNSPENT;
import static lib.core.Failure.Kind.FAILED;
import static lib.core.Failure.Kind.INTERRUPTED;
import static lib.core.Failure.Kind.USAGE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tests.web.Rig.assertFailure;
import static tests.web.Rig.failureOf;
import static tests.web.Rig.inBackground;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import lib.core.Answer;
import lib.core.Attachment;
import lib.core.Check;
import lib.core.Choice;
import lib.core.Citation;
import lib.core.Conversation;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Filters;
import lib.core.Handle;
import lib.core.Mode;
import lib.core.Question;
import lib.core.Recency;
import lib.core.Source;
import lib.core.StopSignal;
import lib.web.WebBackend;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tests.support.Await;
import tests.support.Needs;
import tests.web.StandInSite.Quirk;

/** Questions through one warm, real browser. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WebAskingTest {
  private Rig rig;
  private StandInSite site;
  private WebBackend web;
  private Watcher watcher;

  @BeforeAll
  void start(@TempDir Path folder) {
    rig = new Rig(folder);
    site = rig.site;
    web = rig.backend(Rig.waiting(Rig.BRISK.page(), Duration.ofMillis(100)), false);
  }

  @BeforeEach
  void watch() {
    watcher = new Watcher();
  }

  @AfterEach
  void reset() {
    site.reset();
  }

  @AfterAll
  void stop() {
    if (rig != null) {
      rig.close();
    }
  }

  private Answer ask(Question.Builder question) {
    return web.ask(question.build(), watcher, new StopSignal());
  }

  private Answer ask(String text) {
    return ask(Question.builder(text));
  }

  private Failure failure(Question.Builder question) {
    return assertThrows(Failure.class, () -> ask(question));
  }

  private Question.Builder followUp(String text, Handle last) {
    return Question.builder(text).conversation(new Conversation(last, List.of()));
  }

  @Test
  void previewIsProvisionalAndTheLastFrameDecidesTextAndSources() {
    var script = Script.answer("**Canberra** 東京 😀[1] `a[2]`").draft("Draft[2] text").holdAfter(5);
    site.next(script);
    var answer = inBackground(() -> ask("capital?"));
    Await.until("the draft is shown", () -> watcher.previews.contains("Draft[2] text"));
    assertEquals(site.asked().getFirst().thread, watcher.handles.getLast().data().get("thread"));
    script.release();

    assertEquals("**Canberra** 東京 😀[1] `a[2]`", answer.join().text());
    assertEquals(
        new Citation(1, "Title of one", "https://example.org/one"),
        answer.join().citations().getFirst());
    assertEquals(List.of(), answer.join().notes());
    assertTrue(watcher.activities.contains("Searching the web"));
    assertTrue(watcher.handles.stream().allMatch(run -> run.id().equals(answer.join().id())));
    assertFalse(watcher.handles.toString().contains(StandInSite.TOKEN));
    assertEquals("pplx_pro", site.asked().getFirst().model());
    assertEquals(List.of("web"), site.asked().getFirst().params.get("sources").texts());
  }

  @Test
  void awkwardTextArrivesExactlyPastAPromotionAndADraft() {
    site.with(Quirk.PROMOTION, Quirk.DRAFT, Quirk.NO_STORED_ACCOUNT);
    var start = "/model\r\n\n\t<b>\"naïve\"</b> 😀 \u001b ";
    var end = " ask @someone";
    var text = start + "😀".repeat(40_000 - start.length() - end.length() + 1) + end;
    site.next(Script.answer("Fine.[1]"));
    ask(text);
    assertEquals(text, site.asked().getFirst().question);
    assertFailure(failure(Question.builder(text + "x")), USAGE, UNSPENT, "40001 characters");
  }

  @Test
  void modelSourcesAndRecencyGoIntoThePagesRequest() {
    var week = new Filters(Recency.WEEK, List.of(), List.of(), null, null, null);
    var answer =
        ask(
            Question.builder("q")
                .model("claude s")
                .mode(Mode.REASON)
                .sources(Set.of(Source.ACADEMIC, Source.FINANCE))
                .filters(week));
    var params = site.asked().getFirst().params;
    assertEquals("claude55sonnetthinking", answer.model());
    assertEquals(List.of("scholar", "finance"), params.get("sources").texts());
    assertEquals("WEEK", params.get("search_recency_filter").text());
    assertEquals("de-DE", params.get("language").text());
  }

  @ParameterizedTest
  @CsvSource({"COUNCIL,pplx_agentic_research", "LEARN,pplx_study", "CREATE,pplx_beta"})
  void modesAreChosenByTheirModel(Mode mode, String model) {
    site.with(Quirk.MAX_PLAN);
    var answer = ask(Question.builder("q").mode(mode));
    assertEquals(model, site.asked().getFirst().model());
    assertEquals(List.of(), answer.notes());
  }

  @Test
  void whatTheAccountLacksIsRefusedUnsent() {
    site.useUp("research").useUp("scholar");
    assertFailure(failure(Question.builder("q").model("claude o")), USAGE, UNSPENT, "max plan");
    assertFailure(failure(Question.builder("q").model("gpt")), USAGE, UNSPENT, "More than one");
    assertFailure(failure(Question.builder("q").mode(Mode.COUNCIL)), FAILED, UNSPENT, "Max plan");
    assertFailure(
        failure(Question.builder("q").mode(Mode.RESEARCH)), FAILED, UNSPENT, "no research");
    assertFailure(
        failure(Question.builder("q").sources(Set.of(Source.ACADEMIC))),
        FAILED,
        UNSPENT,
        "academic");
    assertEquals(List.of(), site.asked());
  }

  @Test
  void researchReportsItsQuestionsAndReturnsTheReport() {
    var script = Script.answer("# Report\n\nLong.[2]").shape(Script.Shape.REPORT).clarifying();
    site.next(script.holdAfter(2));
    var answer = inBackground(() -> ask(Question.builder("q").mode(Mode.RESEARCH)));
    watcher.awaitActivity("has questions");
    script.release();
    assertEquals(SiteRun.COVER_NOTE + "\n\n# Report\n\nLong.[2]", answer.join().text());
    assertTrue(answer.join().notes().getFirst().endsWith("Which years?"));
  }

  @Test
  void followUpsStayInTheirThread() {
    ask("first");
    var first = watcher.handles.getLast();
    assertEquals(List.of(), ask(followUp("second", first)).notes());
    assertFalse(site.requests().toString().contains("GET /search/"), "the open page is reused");

    var late = ask(followUp("third", first));
    assertEquals("You asked: third [1]", late.text());
    assertTrue(late.notes().getFirst().contains("later turns"));
    assertEquals(1, site.asked().stream().map(run -> run.thread).distinct().count());

    site.with(Quirk.THREADS_GONE);
    assertFailure(failure(followUp("fourth", first)), FAILED, UNSPENT, "no longer");
    assertEquals(3, site.asked().size());
  }

  @Test
  void filesAreUploadedByThePageAndCheckedInItsRequest() {
    var files =
        List.of(
            new Attachment("Notes.java", "text/plain", "naïve\r\n".repeat(400).getBytes(UTF_8)),
            new Attachment("a.png", "image/png", new byte[] {-119, 'P', 'N', 'G', 0, -1}),
            new Attachment(
                "b.pdf", "application/pdf", Arrays.copyOf("%PDF-1.7".getBytes(UTF_8), 3 << 20)));
    var answer = ask(Question.builder("q").files(files));
    var attached = site.asked().getFirst().params.get("attachments").texts();
    for (var file : files) {
      var address = attached.stream().filter(url -> url.contains(file.name())).findFirst();
      assertArrayEquals(file.content(), site.uploaded(address.orElseThrow()));
    }
    assertTrue(attached.toString().contains("Notes.java.txt"), "source code goes as text");
    assertTrue(answer.notes().getFirst().contains("only parts"));

    site.with(Quirk.DROPS_FILES);
    assertFailure(failure(Question.builder("q").files(files)), FAILED, UNSPENT, "0 of 3 files");
    site.with(Quirk.UPLOAD_FAILS);
    assertFailure(failure(Question.builder("q").files(files)), FAILED, UNSPENT, "did not take");
    assertEquals(1, site.asked().size());
  }

  @ParameterizedTest
  @CsvSource({
    "CHALLENGE,SETUP,you are a person",
    "CHALLENGE_WITHOUT_HEADER,SETUP,you are a person",
    "CHALLENGE_ON_LOOK_UPS,SETUP,you are a person",
    "SIGNED_OUT,SETUP,not signed in",
    "LOGIN_DIALOG,SETUP,not signed in",
    "COMPUTER_MODE,SETUP,spends credits",
    "NEW_REQUEST_FORM,FAILED,unknown form",
    "ASKS_WITHOUT_FETCH,FAILED,unknown form",
    "DOWN,NETWORK,HTTP 503"
  })
  void troubleBeforeSendingSendsNothing(Quirk quirk, Failure.Kind kind, String words) {
    site.with(quirk);
    assertFailure(failure(Question.builder("q")), kind, UNSPENT, words);
    assertEquals(List.of(), site.asked());
    assertEquals(words.matches(".*(person|signed in)") ? 1 : 0, watcher.questions.size());
  }

  @ParameterizedTest
  @CsvSource({
    "-403,SETUP,UNSPENT,you are a person",
    "401,SETUP,UNSPENT,not signed in",
    "403,FAILED,UNSPENT,HTTP 403",
    "400,FAILED,UNSPENT,may have changed",
    "429,FAILED,UNSPENT,limiting",
    "502,FAILED,SPENT,may have counted"
  })
  void refusalsAreToldApartAndNeverRetried(
      int status, Failure.Kind kind, Failure.Fate fate, String words) {
    site.with(Quirk.RETRIES).next(status < 0 ? Script.challenge() : Script.refusal(status));
    assertFailure(failure(Question.builder("q")), kind, fate, words);
    assertEquals(1, site.asked().size());
  }

  @ParameterizedTest
  @CsvSource({"ACCOUNT_ONLY_IN_COOKIE", "HIDDEN_LOGIN_DIALOG"})
  void signedInUserIsNotTakenForAVisitor(Quirk quirk) {
    site.with(quirk, Quirk.CHALLENGE_ON_LOOK_UPS);
    // A failure discards the page that an earlier test may have left open.
    failure(Question.builder("q"));
    site.without(Quirk.CHALLENGE_ON_LOOK_UPS);
    assertEquals("You asked: q [1]", ask("q").text());
  }

  @Test
  void runIsNamedBeforeItsQuestionLeaves() {
    site.answerWith(_ -> Script.answer("Named " + watcher.handles.size() + " time."));
    assertEquals("Named 1 time.", ask("q").text());
  }

  @Test
  void uploadsByOtherMeansAreFollowed() {
    site.with(Quirk.OTHER_UPLOADS);
    var file = new Attachment("a.txt", "text/plain", "text".getBytes(UTF_8));
    ask(Question.builder("q").files(List.of(file)));
    assertEquals(1, site.asked().getFirst().params.get("attachments").items().size());
    site.with(Quirk.UPLOAD_FAILS);
    assertFailure(
        failure(Question.builder("q").files(List.of(file))), FAILED, UNSPENT, "did not take");
  }

  @Test
  void planThatTheSiteDoesNotTellRefusesNoModel() {
    site.with(Quirk.MAX_PLAN, Quirk.UNNAMED_PLAN, Quirk.NO_QUOTA_REPORT);
    assertEquals("claude55opus", ask(Question.builder("q").model("claude o")).model());
    assertEquals("unknown", web.status().get("plan"));
    site.without(Quirk.NO_QUOTA_REPORT);
    assertEquals("max", web.status().get("plan"));
  }

  @Test
  void unnamedPlanIsToldByItsCountsThoughTheCouncilIsUsedUp() {
    site.with(Quirk.UNNAMED_PLAN);
    assertEquals("pro", web.status().get("plan"));
    site.with(Quirk.MAX_PLAN).useUp("agentic_research");
    assertEquals("max", web.status().get("plan"));
    assertEquals("claude55opus", ask(Question.builder("q").model("claude o")).model());
  }

  @Test
  void freeAccountWithoutProSearchesGetsABasicAnswer() {
    site.useUp("pro_search");
    assertFailure(failure(Question.builder("q")), FAILED, UNSPENT, "no search questions left");

    site.with(Quirk.FREE_PLAN);
    var answer = ask("q");
    assertEquals("turbo", site.asked().getFirst().model());
    assertEquals("You asked: q [1]", answer.text());
    assertEquals(1, answer.notes().size());
    assertTrue(answer.notes().getFirst().contains("basic answer"));
    assertEquals("basic only", web.quota().get("search"));
    assertFailure(failure(Question.builder("q").mode(Mode.REASON)), FAILED, UNSPENT, "no reason");
    site.useUp("free_queries");
    assertFailure(failure(Question.builder("q")), FAILED, UNSPENT, "no search questions left");
    assertEquals(1, site.asked().size());
  }

  @ParameterizedTest
  @CsvSource({"WORKFLOW_REPORT", "STEP_REPORT"})
  void reportIsFoundWhereverTheSiteKeepsIt(Script.Shape shape) {
    site.next(Script.answer("# Report[1]").shape(shape));
    var answer = ask(Question.builder("q").mode(Mode.RESEARCH));
    assertEquals(SiteRun.COVER_NOTE + "\n\n# Report[1]", answer.text());
    assertEquals(List.of(), answer.notes());
  }

  @Test
  void coverNoteAloneIsCompletedFromTheThreadOrCalledIncomplete() {
    site.next(
        Script.answer("# Report[1]").shape(Script.Shape.REPORT).coverNoteOnly(true),
        Script.answer("# Report[1]").shape(Script.Shape.REPORT).coverNoteOnly(false));
    var found = ask(Question.builder("q").mode(Mode.RESEARCH));
    assertEquals(SiteRun.COVER_NOTE + "\n\n# Report[1]", found.text());
    assertEquals(List.of(), found.notes());

    var missing = ask(Question.builder("q").mode(Mode.RESEARCH));
    assertEquals(SiteRun.COVER_NOTE, missing.text());
    var note = missing.notes().getFirst();
    assertTrue(note.contains("incomplete") && note.endsWith(site.asked().getLast().thread), note);
  }

  @Test
  void everyTurnOfALongThreadIsFoundInItsPages() {
    ask("turn 1");
    var first = watcher.handles.getLast();
    site.addTurns(40);
    site.with(Quirk.NO_RECONNECT).next(Script.answer("The last.[1]").cutAfter(2));
    assertEquals("The last.[1]", ask(followUp("one more", first)).text());
    assertEquals("You asked: turn 1 [1]", web.collect(first, Events.NONE, new StopSignal()).text());
  }

  @ParameterizedTest
  @CsvSource({"THREADS_DELETED,was deleted", "THREADS_EXPIRED,has expired"})
  void deletedThreadIsFinalAtTheFirstLook(Quirk quirk, String words) {
    ask("q");
    var run = watcher.handles.getLast();
    site.with(quirk);
    var gone = assertThrows(Failure.class, () -> web.collect(run, Events.NONE, new StopSignal()));
    assertFailure(gone, FAILED, SPENT, words);
    assertEquals(1, site.count("GET /rest/thread/.*"));
  }

  @Test
  void faultOfOurOwnLeavesTheRunCollectable() {
    var script = Script.answer("Paid for.[1]").holdAfter(2);
    site.next(script);
    var bug = new IllegalStateException("a bug");
    watcher =
        new Watcher() {
          @Override
          public void preview(String textSoFar) {
            throw bug;
          }
        };
    var failure = failure(Question.builder("q"));
    assertFailure(failure, FAILED, RUNNING, "a bug");
    assertEquals(bug, failure.getCause());
    script.release();
    var run = watcher.handles.getLast();
    assertEquals("Paid for.[1]", web.collect(run, Events.NONE, new StopSignal()).text());
  }

  @Test
  void incognitoThreadStaysSoAndNoOtherBecomesSo() {
    assertEquals(List.of(), ask(Question.builder("private").incognito(true)).notes());
    ask(followUp("still private", watcher.handles.getLast()));
    ask("public");
    assertEquals(
        List.of(true, true, false), site.asked().stream().map(SiteRun::isIncognito).toList());
    var late = followUp("too late", watcher.handles.getLast()).incognito(true);
    assertFailure(failure(late), USAGE, UNSPENT, "cannot be incognito");

    site.next(Script.answer("A.[1]").last("privacy_state", "NONE"));
    var ignored = ask(Question.builder("private").incognito(true));
    assertTrue(ignored.notes().getFirst().contains("did not treat the question as incognito"));
  }

  @Test
  void incognitoAndAnotherModelAreNoted() {
    site.with(Quirk.INCOGNITO).next(Script.answer("A.[1]").last("display_model", "turbo"));
    var answer = ask(Question.builder("q").model("Kimi"));
    assertEquals("turbo", answer.model());
    assertTrue(answer.notes().getFirst().contains("incognito"));
    assertEquals("You asked for kimik3thinking, but turbo answered.", answer.notes().getLast());
  }

  @Test
  void cutStreamIsReconnectedThoughThePageWouldAskAgain() {
    var script = Script.answer("One two three four.[1]").cutAfter(2).holdAfter(4);
    site.with(Quirk.RETRIES, Quirk.NO_THREAD_DOCUMENT).next(script);
    var answer = inBackground(() -> ask("q"));
    Await.until("more has come", () -> watcher.previews.contains("One two three fo"));
    script.release();
    assertEquals("One two three four.[1]", answer.join().text());
    assertEquals(1, site.asked().size());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3, 6})
  void cutStreamIsReadFromItsOwnTurnOfTheThread(int frames) {
    site.with(Quirk.NO_RECONNECT);
    site.next(
        Script.answer("First.[1]").cutAfter(frames), Script.answer("Next.[2]").breakAfter(frames));
    assertEquals("First.[1]", ask("q").text());
    var answer = ask(followUp("and?", watcher.handles.getLast()));
    assertEquals("Next.[2]", answer.text());
    assertEquals(List.of(), answer.notes());
    assertEquals(2, site.asked().size());
  }

  @Test
  void cancelStopsTheRunUpstream() {
    site.next(Script.answer("Never whole").holdAfter(2));
    var stop = new StopSignal();
    var answer = inBackground(() -> web.ask(Question.of("q"), watcher, stop));
    watcher.awaitPreview();
    stop.cancel();
    assertFailure(failureOf(answer), INTERRUPTED, SPENT, "Interrupted");
    assertTrue(site.asked().getFirst().wasTerminated());
  }

  @Test
  void detachedRunIsCollectedOrCancelledLater() {
    site.next(Script.answer("Whole at last.[1]").holdAfter(2));
    var stop = new StopSignal();
    var answer = inBackground(() -> web.ask(Question.of("q"), watcher, stop));
    watcher.awaitPreview();
    stop.detach();
    assertFailure(failureOf(answer), INTERRUPTED, RUNNING, "Interrupted");
    assertFalse(site.asked().getFirst().wasTerminated());

    var run = watcher.handles.getLast();
    var cancelled = new StopSignal();
    cancelled.cancel();
    assertThrows(Failure.class, () -> web.collect(run, Events.NONE, cancelled));
    assertTrue(site.asked().getFirst().wasTerminated());
    assertTrue(
        web.collect(run, Events.NONE, new StopSignal()).notes().getFirst().contains("stopped"));

    site.with(Quirk.SIGNED_OUT);
    var walled = assertThrows(Failure.class, () -> web.collect(run, Events.NONE, new StopSignal()));
    assertEquals(RUNNING, walled.fate());
    assertTrue(walled.getMessage().endsWith("Run `pplx login`."));

    site.without(Quirk.SIGNED_OUT).with(Quirk.THREADS_GONE);
    var gone = assertThrows(Failure.class, () -> web.collect(run, Events.NONE, new StopSignal()));
    assertFailure(gone, FAILED, SPENT, run.id());
  }

  @Test
  void threeQuestionsRunAtOnceAndAFourthWaits() {
    var scripts = new ConcurrentHashMap<String, Script>();
    site.answerWith(q -> scripts.computeIfAbsent(q, _ -> Script.answer(q + "[1]").holdAfter(2)));
    var answers =
        Stream.of("GPT-6.2 Sol", "Grok", "Kimi")
            .map(model -> inBackground(() -> ask(Question.builder(model).model(model))))
            .toList();
    Await.until("three are running", () -> site.asked().size() == 3);
    assertEquals("187", web.quota().get("search"));
    site.next(Script.answer("Fourth.[1]"));
    var fourth = inBackground(() -> ask("fourth"));
    watcher.awaitActivity("free tab");
    assertEquals(3, site.asked().size());
    scripts.values().forEach(Script::release);
    assertEquals(
        List.of("GPT-6.2 Sol[1] gpt6_2_sol", "Grok[1] grok47", "Kimi[1] kimik3thinking"),
        answers.stream().map(a -> a.join().text() + " " + a.join().model()).toList());
    assertEquals("Fourth.[1]", fourth.join().text());
  }

  @Test
  void statusModelsAndSourcesComeFromTheSite() {
    site.useUp("scholar");
    var status = web.status();
    assertEquals(StandInSite.EMAIL + " pro", status.get("account") + " " + status.get("plan"));
    assertEquals(
        Map.of("search", "187", "research", "19", "council", "none", "create", "available"),
        web.quota());
    var models = web.models();
    assertTrue(
        models.contains(
            new Choice("claude55opus", "Claude Opus 5.5", "needs the max plan", false)));
    assertTrue(models.contains(new Choice("kimik3thinking", "Kimi K3", "")));
    assertFalse(models.toString().matches(".*(comet|retired).*"));
    assertEquals(
        new Choice("academic", "Academic", "not available now", false), web.sources().get(1));

    site.signIn(rig.home);
    var checks = web.diagnose();
    assertTrue(
        checks.stream().allMatch(check -> check.state() == Check.Standing.OK), checks::toString);
    assertFalse(checks.toString().contains(StandInSite.EMAIL));
    site.with(Quirk.SIGNED_OUT);
    assertEquals("Run `pplx login`.", web.diagnose().getLast().fix());
    assertEquals(List.of(), site.asked());
  }

  @ParameterizedTest
  @ValueSource(strings = {"models-config-2026-08-01.json", "models-config-2026-08-16-zh.json"})
  void recordedModelListsAndQuotaAreUnderstood(String models) throws IOException {
    site.serve("/rest/models/config/v2", WebStreamTest.recorded(models));
    site.serve(
        "/rest/rate-limit/status", WebStreamTest.recorded("rate-limit-status-pro-2026-07-31.json"));
    assertEquals("claude50sonnet", ask(Question.builder("q").model("Claude Sonnet")).model());
    assertFailure(failure(Question.builder("q").model("Claude Opus")), USAGE, UNSPENT, "max plan");
    assertEquals("none", web.quota().get("council"));
  }

  @Test
  void recordedStreamIsReadThroughThePage() throws IOException {
    site.next(
        Script.replay(
            Files.readAllBytes(Needs.recording("web/sse/search-complete-2026-08-04.sse"))));
    var answer = ask("q");
    assertTrue(answer.text().startsWith("The capital of Australia is **Canberra**.[1][2][3]"));
    assertEquals("https://en.wikipedia.org/wiki/Australia", answer.citations().get(1).url());
  }
}
