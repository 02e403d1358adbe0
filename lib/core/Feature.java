package lib.core;

/** A part of a question that not every backend can honour. */
public enum Feature {
  SYSTEM("--system"),
  MESSAGES("--messages"),
  MAX_TOKENS("--max-tokens"),
  REASONING_EFFORT("--reasoning-effort"),
  SCHEMA("--schema"),
  FILES("--file"),
  SOURCES("--sources"),
  RECENCY("--recency"),
  DOMAINS("--domain or --exclude-domain"),
  DATES("--date-from or --date-to"),
  COUNTRY("--country"),
  TOOLS("function calls");

  private final String option;

  Feature(String option) {
    this.option = option;
  }

  /** How a user asks for it. */
  public String option() {
    return option;
  }
}
