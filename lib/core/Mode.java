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

  @Override
  public String toString() {
    return Names.of(this);
  }
}
