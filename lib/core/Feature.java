package lib.core;

/** A part of a question that not every backend can honour. */
public enum Feature {
  SYSTEM("a system prompt", "--system"),
  MESSAGES("earlier messages", "--messages"),
  MAX_TOKENS("a cap on tokens", "--max-tokens"),
  REASONING_EFFORT("a reasoning effort", "--reasoning-effort"),
  SCHEMA("a schema", "--schema"),
  FILES("files", "--file"),
  SOURCES("sources", "--sources"),
  RECENCY("recency", "--recency"),
  DOMAINS("domains", "--domain and --exclude-domain"),
  DATES("dates", "--date-from and --date-to"),
  COUNTRY("a country", "--country"),
  CONTEXT_SIZE("a search context size", "search_context_size"),
  INCOGNITO("incognito", "--incognito"),
  TOOLS("function calls", "--agent");

  private final String noun;
  private final String flag;

  Feature(String noun, String flag) {
    this.noun = noun;
    this.flag = flag;
  }

  /** What any front end may call it. */
  public String noun() {
    return noun;
  }

  /** How the command line asks for it, or else an MCP call. */
  public String flag() {
    return flag;
  }

  boolean isUsedBy(Options options) {
    Filters filters = options.filters();
    return switch (this) {
      case SYSTEM -> options.system() != null;
      case MAX_TOKENS -> options.maxTokens() != null;
      case REASONING_EFFORT -> options.reasoningEffort() != null;
      case SCHEMA -> options.schema() != null;
      case SOURCES -> !options.sources().isEmpty();
      case RECENCY -> filters.recency() != null;
      case DOMAINS -> filters.hasDomains();
      case DATES -> filters.from() != null || filters.to() != null;
      case COUNTRY -> filters.country() != null;
      case CONTEXT_SIZE -> options.contextSize() != null;
      case INCOGNITO -> options.incognito();
      case MESSAGES, FILES, TOOLS -> false;
    };
  }

  boolean isUsedBy(Question question) {
    return switch (this) {
      case MESSAGES -> !question.messages().isEmpty();
      case FILES -> !question.files().isEmpty();
      case TOOLS -> question.tool() != null;
      default -> isUsedBy(question.options());
    };
  }
}
