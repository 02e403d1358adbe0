package lib.core;

/** How much of the pages that a search finds is given to the model, in tokens. */
public enum ContextSize {
  LOW(2000, 512),
  MEDIUM(4000, 1024),
  HIGH(8000, 2048);

  private final int total;
  private final int perPage;

  ContextSize(int total, int perPage) {
    this.total = total;
    this.perPage = perPage;
  }

  public int total() {
    return total;
  }

  public int perPage() {
    return perPage;
  }
}
