package lib.core;

/**
 * A model or source on offer.
 *
 * @param id what to type
 * @param label what it is called
 * @param detail a remark that may be empty; for one that is not usable, why
 * @param usable whether this account may choose it
 */
public record Choice(String id, String label, String detail, boolean usable) {
  public Choice(String id, String label, String detail) {
    this(id, label, detail, true);
  }
}
