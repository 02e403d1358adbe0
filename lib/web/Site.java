package lib.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import lib.core.Mode;
import lib.core.Source;
import lib.host.Address;
import lib.host.Host;

/**
 * The web app's selectors, addresses and names: the file to edit when the site changes. No selector
 * may depend on the page's language.
 */
final class Site {
  static final String URL = "https://www.perplexity.ai";
  static final int MAX_CHARACTERS = 40_000;

  /** How much of an attached text the model is shown without searching in it. */
  static final int ATTACHMENT_EXCERPT = 2_000;

  /** The second attribute appears on hydration. Text entered earlier is dropped. */
  static final String COMPOSER = "#ask-input[data-lexical-editor]";

  static final String FILE_INPUT = "[data-ask-input-container] input[type=file]";
  static final String EARLIER_TURN = "[data-workflow-entry]";
  static final String LOGIN_DIALOG = "[data-testid=login-modal]";
  static final String CHALLENGE = "#challenge-form, script[src*='/orchestrate/chl_page']";
  static final String CHALLENGE_PATH = "/cdn-cgi/challenge";
  static final String CHALLENGE_TITLE = "^(Just a moment|Attention Required)";
  static final String CHALLENGE_HEADER = "cf-mitigated";

  /** Without this header a request is anonymous, whatever its cookies. */
  static final String ACCOUNT_HEADER = "x-pplx-account";

  /** Names the account in local storage, and ends the name of a cookie that does. */
  static final String ACCOUNT_KEY = "pplx-last-active-account";

  /** In the name of the login's cookie, the account follows this. */
  static final String SESSION_COOKIE = "pplx.session.";

  static final String ACCOUNT_ID = "[\\w-]{8,64}";

  static final String HOME = "/";
  static final String ASK = "/rest/sse/perplexity_ask";
  static final String UPLOADS = "/rest/uploads/";
  static final String UPLOAD_PROCESSING = "/rest/sse/attachment_processing/";
  static final String SESSION = "/api/auth/session";
  private static final String VERSION = "version=2.18&source=default";
  static final String MODELS = "/rest/models/config/v2?" + VERSION;
  static final String QUOTA = "/rest/rate-limit/status?" + VERSION;
  static final String QUOTA_COUNTS = "/rest/rate-limit/all?" + VERSION;
  static final String RECENT_THREADS = "/rest/thread/list_recent?" + VERSION;
  static final String TERMINATE = "/rest/sse/perplexity_terminate?" + VERSION;

  static final String BEST = "pplx_pro";

  /** What a free account asks with once its Pro searches are used up. */
  static final String BASIC = "turbo";

  /** In the reply for a thread that the user has deleted, and for one that the site has purged. */
  static final String DELETED = "ENTRY_DELETED";

  static final String EXPIRED = "ENTRY_EXPIRED";

  /** Starts the ids of the Computer modes, which spend paid credits. */
  static final String COMPUTER = "pplx_asi";

  /**
   * How the site names a mode.
   *
   * @param model the {@code model_preference} that selects it
   * @param reported its {@code search_mode} in the stream
   * @param allowance its key in {@link #QUOTA}
   * @param count its key in {@link #QUOTA_COUNTS}
   */
  record ModeNames(String model, String reported, String allowance, String count) {}

  private Site() {}

  static ModeNames names(Mode mode) {
    return switch (mode) {
      case SEARCH, REASON -> new ModeNames(BEST, "SEARCH", "pro_search", "remaining_pro");
      case LEARN -> new ModeNames("pplx_study", "STUDY", "pro_search", "remaining_pro");
      case RESEARCH -> new ModeNames("pplx_alpha", "RESEARCH", "research", "remaining_research");
      case CREATE -> new ModeNames("pplx_beta", "STUDIO", "labs", "remaining_labs");
      case COUNCIL ->
          new ModeNames(
              "pplx_agentic_research",
              "AGENTIC_RESEARCH",
              "agentic_research",
              "remaining_agentic_research");
    };
  }

  static String id(Source source) {
    return source == Source.ACADEMIC ? "scholar" : source.toString();
  }

  static String base(Host host) {
    return Address.base(host, "PPLX_WEB_URL", URL);
  }

  static String threadPage(String slug) {
    return "/search/" + URLEncoder.encode(slug, UTF_8);
  }

  /** One page of a thread. With no cursor, its latest turns. */
  static String threadDocument(String slug, Mode mode, String cursor) {
    String useCase = "&supported_block_use_cases=";
    return "/rest/thread/"
        + URLEncoder.encode(slug, UTF_8)
        + "?with_schematized_response=true&limit=20&offset=0&from_first=false&"
        + VERSION
        + (cursor.isEmpty() ? "" : "&cursor=" + URLEncoder.encode(cursor, UTF_8))
        + (useCase + "answer_modes" + useCase + "unified_assets")
        // A search's answer would move out of its usual place.
        + (mode.isQuick() ? "" : useCase + "workflow_steps");
  }

  static String reconnect(String entry) {
    return ASK + "/reconnect/" + URLEncoder.encode(entry, UTF_8) + "?" + VERSION;
  }
}
