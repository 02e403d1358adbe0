package lib.mcpconfig;

import java.util.List;
import lib.host.Json;

/** A config file's text, changed in one place and left as it was in all others. */
interface ConfigDocument {
  /** Why the text cannot be read, or changed without loss. The message holds none of the text. */
  final class Unfit extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unfit(String why) {
      super(why);
    }

    static Unfit comments(List<String> keys) {
      return new Unfit("the comments inside " + String.join(".", keys) + " would be lost");
    }
  }

  /** The value under these keys, from the root down. */
  Json get(List<String> keys);

  /** The document with this value under these keys. */
  ConfigDocument with(List<String> keys, Object value);

  String text();
}
