package lib.core;

import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Everything that shapes an answer, apart from what is asked. It is saved with its run.
 *
 * @param chosenMode null when nobody chose one, so that a follow-up may keep its thread's
 * @param model as typed; null for the backend's default
 * @param sources exactly these; empty for the backend's default
 * @param schema a JSON Schema, as JSON text, that the answer must follow
 * @param incognito keeps the question out of the account's library and memory
 * @param holdsLocalFiles whether this turn or its thread holds files that agent mode read, in which
 *     case the API must not be able to fetch a URL
 */
public record Options(
    @Nullable Mode chosenMode,
    @Nullable String model,
    Set<Source> sources,
    Filters filters,
    @Nullable ContextSize contextSize,
    @Nullable String system,
    @Nullable Integer maxTokens,
    @Nullable String reasoningEffort,
    @Nullable String schema,
    boolean incognito,
    boolean holdsLocalFiles) {
  public static final Options NONE = builder().build();

  public Options {
    sources = Collections.unmodifiableSet(new TreeSet<>(sources));
    if (maxTokens != null && maxTokens < 16) {
      throw Failure.usage("The cap on tokens must be at least 16.", "Raise it, or leave it out.");
    }
  }

  public static Builder builder() {
    return new Builder();
  }

  /** A builder that starts as a copy of these options. */
  public Builder edit() {
    return builder().options(this);
  }

  public Mode mode() {
    return chosenMode == null ? Mode.SEARCH : chosenMode;
  }

  /** Builds options that have no question yet. */
  public static final class Builder extends OptionsBuilder<Builder> {
    private Builder() {}

    @Override
    Builder self() {
      return this;
    }

    public Options build() {
      return buildOptions();
    }
  }
}
