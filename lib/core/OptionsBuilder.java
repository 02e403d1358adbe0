package lib.core;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The setters that the builders of {@link Options} and {@link Question} share. A blank model or
 * system prompt counts as none.
 */
public abstract class OptionsBuilder<B> {
  private @Nullable Mode mode;
  private @Nullable String model;
  private Set<Source> sources = Set.of();
  private Filters filters = Filters.NONE;
  private @Nullable ContextSize contextSize;
  private @Nullable String system;
  private @Nullable Integer maxTokens;
  private @Nullable String reasoningEffort;
  private @Nullable String schema;
  private boolean incognito;
  private boolean holdsLocalFiles;

  OptionsBuilder() {}

  abstract B self();

  /** Replaces every option. */
  public B options(Options all) {
    mode = all.chosenMode();
    model = all.model();
    sources = all.sources();
    filters = all.filters();
    contextSize = all.contextSize();
    system = all.system();
    maxTokens = all.maxTokens();
    reasoningEffort = all.reasoningEffort();
    schema = all.schema();
    incognito = all.incognito();
    holdsLocalFiles = all.holdsLocalFiles();
    return self();
  }

  public B mode(@Nullable Mode value) {
    mode = value;
    return self();
  }

  public B model(@Nullable String value) {
    model = value == null || value.isBlank() ? null : value.strip();
    return self();
  }

  public B sources(Set<Source> value) {
    sources = value;
    return self();
  }

  public B filters(Filters value) {
    filters = value;
    return self();
  }

  /** Only pages this new. The other filters stay. */
  public B recency(Recency value) {
    return filters(
        new Filters(
            value,
            filters.domains(),
            filters.excludedDomains(),
            filters.from(),
            filters.to(),
            filters.country()));
  }

  /** As {@code --recency} takes it: {@code week} or {@code 1w}. */
  public B recency(String value) {
    return recency(Recency.parse(value));
  }

  /** Only these sites, or all but those written {@code -example.org}. The other filters stay. */
  public B domains(List<String> value) {
    return filters(filters.withDomains(value));
  }

  public B domains(String... value) {
    return domains(List.of(value));
  }

  public B contextSize(@Nullable ContextSize value) {
    contextSize = value;
    return self();
  }

  public B system(@Nullable String value) {
    system = value == null || value.isBlank() ? null : value;
    return self();
  }

  public B maxTokens(@Nullable Integer value) {
    maxTokens = value;
    return self();
  }

  public B reasoningEffort(@Nullable String value) {
    reasoningEffort = value;
    return self();
  }

  public B schema(@Nullable String value) {
    schema = value;
    return self();
  }

  public B incognito(boolean value) {
    incognito = value;
    return self();
  }

  public B holdsLocalFiles(boolean value) {
    holdsLocalFiles = value;
    return self();
  }

  Options buildOptions() {
    return new Options(
        mode,
        model,
        sources,
        filters,
        contextSize,
        system,
        maxTokens,
        reasoningEffort,
        schema,
        incognito,
        holdsLocalFiles);
  }
}
