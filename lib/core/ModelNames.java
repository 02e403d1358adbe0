package lib.core;

import java.util.List;
import java.util.Locale;

/** Finds the model that a user means by the start of its name, on a subscription backend. */
public final class ModelNames {
  private static final String THINKING = " thinking";

  private ModelNames() {}

  /**
   * The choice with this id or label, else the one whose label starts so, in any letter case. A
   * plain model wins over its variant labelled "... Thinking"; two different models are refused.
   */
  public static Choice match(String typed, List<Choice> choices) {
    String prefix = lower(typed);
    for (Choice choice : choices) {
      if (lower(choice.id()).equals(prefix) || lower(choice.label()).equals(prefix)) {
        return choice;
      }
    }
    List<Choice> found = choices.stream().filter(c -> lower(c.label()).startsWith(prefix)).toList();
    List<String> variants = found.stream().map(c -> lower(c.label()) + THINKING).toList();
    List<Choice> models = found.stream().filter(c -> !variants.contains(lower(c.label()))).toList();
    if (models.size() == 1) {
      return models.getFirst();
    }
    String problem = models.isEmpty() ? "No model" : "More than one model";
    List<String> labels =
        (models.isEmpty() ? choices : models).stream().map(Choice::label).toList();
    throw Failure.usage(
        problem + " starts with \"" + typed + "\".",
        "Choose from: " + String.join(", ", labels) + ".");
  }

  private static String lower(String name) {
    return name.strip().toLowerCase(Locale.ROOT);
  }
}
