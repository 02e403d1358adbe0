package lib.core;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Everything that shapes one answer.
 *
 * @param messages earlier turns supplied by the caller
 * @param model as the user typed it; null for the backend's default
 * @param sources exactly these; empty for the backend's default
 * @param schema a JSON Schema for the answer, as JSON text
 * @param conversation set by the client on a follow-up
 * @param toolResults what the calls of {@code tool} made for this question have given so far
 * @param holdsLocalFiles whether this turn or its thread holds files that agent mode read, in which
 *     case the API must not be able to fetch a URL
 */
public record Question(
    String text,
    List<Message> messages,
    @Nullable String system,
    @Nullable String model,
    Mode mode,
    Set<Source> sources,
    Filters filters,
    @Nullable Integer maxTokens,
    @Nullable String reasoningEffort,
    @Nullable String schema,
    List<Attachment> files,
    @Nullable Conversation conversation,
    @Nullable Tool tool,
    List<Tool.Result> toolResults,
    boolean holdsLocalFiles) {
  /** The most that a question or a conversation file may hold. */
  public static final int MAX_BYTES = 8 << 20;

  public Question {
    messages = List.copyOf(messages);
    sources = Collections.unmodifiableSet(new TreeSet<>(sources));
    files = List.copyOf(files);
    toolResults = List.copyOf(toolResults);
    if (text.isBlank() && messages.isEmpty() && system == null) {
      throw Failure.usage("The question is empty.", "Ask something: pplx \"what is MCP?\"");
    }
    if (text.length() > MAX_BYTES) {
      throw Failure.usage("The question is over 8 MiB.", "Send less.");
    }
    if (maxTokens != null && maxTokens < 16) {
      throw Failure.usage("--max-tokens must be at least 16.", "Raise it, or leave it out.");
    }
  }

  public static Question of(String text) {
    return builder(text).build();
  }

  public static Builder builder(String text) {
    return new Builder().text(text);
  }

  /** A builder that starts as a copy of this question. */
  public Builder edit() {
    return builder(text)
        .messages(messages)
        .system(system)
        .model(model)
        .mode(mode)
        .sources(sources)
        .filters(filters)
        .maxTokens(maxTokens)
        .reasoningEffort(reasoningEffort)
        .schema(schema)
        .files(files)
        .conversation(conversation)
        .tool(tool, toolResults)
        .holdsLocalFiles(holdsLocalFiles);
  }

  /** Whether a backend needs this feature to answer. */
  public boolean uses(Feature feature) {
    return switch (feature) {
      case SYSTEM -> system != null;
      case MESSAGES -> !messages.isEmpty();
      case MAX_TOKENS -> maxTokens != null;
      case REASONING_EFFORT -> reasoningEffort != null;
      case SCHEMA -> schema != null;
      case FILES -> !files.isEmpty();
      case SOURCES -> !sources.isEmpty();
      case RECENCY -> filters.recency() != null;
      case DOMAINS -> !filters.domains().isEmpty() || !filters.excludedDomains().isEmpty();
      case DATES -> filters.from() != null || filters.to() != null;
      case COUNTRY -> filters.country() != null;
      case TOOLS -> tool != null;
    };
  }

  /** Collects the parts of a question. A blank model or system prompt counts as none. */
  public static final class Builder {
    private String text = "";
    private List<Message> messages = List.of();
    private @Nullable String system;
    private @Nullable String model;
    private Mode mode = Mode.SEARCH;
    private Set<Source> sources = Set.of();
    private Filters filters = Filters.NONE;
    private @Nullable Integer maxTokens;
    private @Nullable String reasoningEffort;
    private @Nullable String schema;
    private List<Attachment> files = List.of();
    private @Nullable Conversation conversation;
    private @Nullable Tool tool;
    private List<Tool.Result> toolResults = List.of();
    private boolean holdsLocalFiles;

    private Builder() {}

    public Builder text(String value) {
      text = value;
      return this;
    }

    public Builder messages(List<Message> value) {
      messages = value;
      return this;
    }

    public Builder system(@Nullable String value) {
      system = value == null || value.isBlank() ? null : value;
      return this;
    }

    public Builder model(@Nullable String value) {
      model = value == null || value.isBlank() ? null : value.strip();
      return this;
    }

    public Builder mode(Mode value) {
      mode = value;
      return this;
    }

    public Builder sources(Set<Source> value) {
      sources = value;
      return this;
    }

    public Builder filters(Filters value) {
      filters = value;
      return this;
    }

    public Builder maxTokens(@Nullable Integer value) {
      maxTokens = value;
      return this;
    }

    public Builder reasoningEffort(@Nullable String value) {
      reasoningEffort = value;
      return this;
    }

    public Builder schema(@Nullable String value) {
      schema = value;
      return this;
    }

    public Builder files(List<Attachment> value) {
      files = value;
      return this;
    }

    public Builder conversation(@Nullable Conversation value) {
      conversation = value;
      return this;
    }

    public Builder tool(@Nullable Tool value, List<Tool.Result> results) {
      tool = value;
      toolResults = results;
      return this;
    }

    public Builder holdsLocalFiles(boolean value) {
      holdsLocalFiles = value;
      return this;
    }

    public Question build() {
      return new Question(
          text,
          messages,
          system,
          model,
          mode,
          sources,
          filters,
          maxTokens,
          reasoningEffort,
          schema,
          files,
          conversation,
          tool,
          toolResults,
          holdsLocalFiles);
    }
  }
}
