package lib.core;

import java.util.EnumSet;
import java.util.Set;

/** A kind of content to search. */
public enum Source {
  WEB,
  ACADEMIC,
  FINANCE,
  SOCIAL;

  /** Reads a list such as {@code web,Academic}. A blank list is empty. */
  public static Set<Source> parse(String list) {
    Set<Source> sources = EnumSet.noneOf(Source.class);
    for (String name : list.split(",", -1)) {
      if (!name.isBlank()) {
        sources.add(Names.parse(Source.class, name, "source"));
      }
    }
    return sources;
  }

  @Override
  public String toString() {
    return Names.of(this);
  }
}
