package lib.web;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import lib.core.Attachment;
import lib.core.Failure;
import lib.core.Mode;
import lib.core.Question;
import lib.core.Reason;
import lib.core.Recency;
import lib.core.Source;
import org.jspecify.annotations.Nullable;

/**
 * A question in the site's terms. The page's pickers are translated and keep moving, so these
 * values go into the page's own request instead.
 */
record AskParameters(Question question, String model, List<String> council) {
  /** Refuses what the account cannot have, since the site would quietly give something else. */
  static AskParameters of(Question question, Account account, Supplier<ModelPicker> models) {
    Mode mode = question.mode();
    boolean chosen = question.model() != null || mode == Mode.REASON;
    boolean basic = mode == Mode.SEARCH && !chosen && account.hasOnlyBasicSearch();
    if (!account.has(mode) && !basic) {
      throw Failure.failed(
              mode == Mode.COUNCIL
                  ? "The council needs the Max plan, or its quota is used up."
                  : "Your plan has no " + mode + " questions left.",
              SiteRefusals.WAIT_FOR_QUOTA)
          .because(Reason.NO_QUOTA);
    }
    for (Source source : question.sources()) {
      if (!account.has(source)) {
        throw Failure.failed(
            "The " + source + " source is not available to your account now.",
            "Leave that source out.");
      }
    }
    if (basic) {
      return new AskParameters(question, Site.BASIC, List.of());
    }
    return new AskParameters(
        question,
        chosen
            ? models.get().pick(question.model(), mode == Mode.REASON)
            : Site.names(mode).model(),
        mode == Mode.COUNCIL ? models.get().council() : List.of());
  }

  /** For a dry run, in which the site's live list of models is not at hand. */
  static Map<String, @Nullable Object> described(Question question) {
    String model = Site.names(question.mode()).model();
    if (question.model() != null || question.mode() == Mode.REASON) {
      model =
          "(from the live list: "
              + Objects.requireNonNullElse(question.model(), "the first model")
              + (question.mode() == Mode.REASON ? ", thinking)" : ")");
    }
    List<String> council =
        question.mode() == Mode.COUNCIL ? List.of("(from the live list)") : List.of();
    Map<String, @Nullable Object> params = new AskParameters(question, model, council).parameters();
    params.values().removeIf(Objects::isNull);
    params.put("attachments", question.files().stream().map(Attachment::name).toList());
    return params;
  }

  /** A follow-up of an incognito turn is incognito too, whatever its own options say. */
  boolean isIncognito() {
    RunLocator after = RunLocator.before(question);
    return question.options().incognito() || (after != null && after.incognito());
  }

  /** What we set among the request's {@code params}. A null removes what the page remembers. */
  Map<String, @Nullable Object> parameters() {
    Set<Source> sources = question.sources().isEmpty() ? Set.of(Source.WEB) : question.sources();
    Recency recency = question.filters().recency();
    Map<String, @Nullable Object> set = new LinkedHashMap<>();
    set.put("model_preference", model);
    set.put("compare_model_preferences", council.isEmpty() ? null : council);
    set.put("sources", sources.stream().map(Site::id).toList());
    set.put("search_focus", "internet");
    set.put("search_recency_filter", recency == null ? null : recency.name());
    if (isIncognito()) {
      // Never set to false: a person who has switched the page to incognito means it.
      set.put("is_incognito", true);
    }
    return set;
  }
}
