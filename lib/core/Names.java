package lib.core;

import java.util.Collection;
import java.util.EnumSet;
import java.util.Locale;
import java.util.stream.Collectors;

/** How enum constants are spelt on the command line and in JSON: lower case, in any locale. */
public final class Names {
  private Names() {}

  public static String of(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }

  public static String join(Collection<? extends Enum<?>> values) {
    return values.stream().map(Names::of).collect(Collectors.joining(", "));
  }

  /** Reads a name in any letter case; {@code what} names the option in the usage error. */
  public static <E extends Enum<E>> E parse(Class<E> type, String name, String what) {
    for (E value : type.getEnumConstants()) {
      if (value.name().equalsIgnoreCase(name.strip())) {
        return value;
      }
    }
    throw Failure.usage(
        "Unknown " + what + " \"" + name + "\".", "Use one of: " + join(EnumSet.allOf(type)) + ".");
  }
}
