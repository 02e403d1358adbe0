package lib.web;

import java.util.ArrayList;
import java.util.List;
import lib.core.Choice;
import lib.core.Failure;
import lib.core.ModelNames;
import lib.core.Text;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** The site's model picker as it is today, for one account. */
final class ModelPicker {
  /** One row of the picker, in its plain or its thinking variant. */
  private record Model(Choice choice, @Nullable String thinkingId) {}

  private final List<Model> models = new ArrayList<>();
  private final List<String> council;
  private final Account account;

  ModelPicker(Json config, Account account) {
    this.account = account;
    council = config.get("agentic_research_compare_models").texts();
    add(Site.BEST, "Best", "", null);
    for (Json row : config.get("search_config").items()) {
      if (row.get("audience").isPresent()) {
        // Such a row is for another kind of account.
        continue;
      }
      String label = Text.brief(row.get("label").text(), 80);
      String tier = row.get("subscription_tier").text();
      String plain = searchModel(config, row.get("non_reasoning_model"));
      String thinking = searchModel(config, row.get("reasoning_model"));
      if (plain != null) {
        add(plain, label, tier, thinking);
      }
      if (thinking != null) {
        add(thinking, plain == null ? label : label + " Thinking", tier, thinking);
      }
    }
    if (models.size() == 1) {
      throw Failure.failed("Perplexity gave no list of models.", SiteRefusals.SITE_CHANGED);
    }
  }

  /** The picker also has rows for browser agents and for Computer, under the same labels. */
  private static @Nullable String searchModel(Json config, Json id) {
    boolean searches = config.get("models").get(id.text()).get("mode").text().equals("search");
    return searches && !id.text().startsWith(Site.COMPUTER) ? id.text() : null;
  }

  private void add(String id, String label, String tier, @Nullable String thinkingId) {
    boolean covered = account.covers(tier);
    String detail = covered ? "" : "needs the " + Text.brief(tier, 20) + " plan";
    models.add(new Model(new Choice(id, label, detail, covered), thinkingId));
  }

  List<Choice> choices() {
    return models.stream().map(Model::choice).toList();
  }

  /** The id of the model that the user means, or of its thinking variant. */
  String pick(@Nullable String typed, boolean thinking) {
    if (typed == null) {
      return thinkers().stream()
          .findFirst()
          .orElseThrow(() -> Failure.usage("Your plan has no thinking model.", "Use search mode."));
    }
    Choice choice = ModelNames.match(typed, choices());
    Model model = models.get(choices().indexOf(choice));
    if (!choice.usable()) {
      throw Failure.usage(
          choice.label() + " " + choice.detail() + ", and another model would answer in its place.",
          "Choose one from `pplx models`.");
    }
    if (!thinking) {
      return choice.id();
    }
    if (choice.id().equals(Site.BEST)) {
      return pick(null, true);
    }
    if (model.thinkingId() == null) {
      throw Failure.usage(
          choice.label() + " has no thinking variant.", "Choose another, or use search mode.");
    }
    return model.thinkingId();
  }

  /** The site's own choice where it names one. Without members a council hangs. */
  List<String> council() {
    List<String> members = (council.size() >= 2 ? council : thinkers()).stream().limit(3).toList();
    if (members.size() < 2) {
      throw Failure.failed(
          "Perplexity lists too few models for a council.", SiteRefusals.SITE_CHANGED);
    }
    return members;
  }

  private List<String> thinkers() {
    return models.stream()
        .filter(model -> model.choice().usable())
        .filter(model -> model.choice().id().equals(model.thinkingId()))
        .map(model -> model.choice().id())
        .toList();
  }
}
