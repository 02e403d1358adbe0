package lib.core;

/** How Perplexity works on a question. */
public enum Mode {
  SEARCH,
  REASON,
  RESEARCH,
  COUNCIL,
  LEARN,
  CREATE;

  public static Mode parse(String name) {
    return Names.parse(Mode.class, name, "mode");
  }

  /** Whether it takes seconds and little money or quota, unlike research and its kin. */
  public boolean isQuick() {
    return this == SEARCH || this == REASON;
  }

  @Override
  public String toString() {
    return Names.of(this);
  }
}
