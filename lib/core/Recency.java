package lib.core;

/** How new a source must be. */
public enum Recency {
  HOUR,
  DAY,
  WEEK,
  MONTH,
  YEAR;

  /** Reads {@code week} or {@code 1w}, in any letter case. */
  public static Recency parse(String name) {
    for (Recency recency : values()) {
      if (name.strip().equalsIgnoreCase("1" + recency.name().charAt(0))) {
        return recency;
      }
    }
    return Names.parse(Recency.class, name, "recency");
  }

  @Override
  public String toString() {
    return Names.of(this);
  }
}
