package lib.mcp;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lib.core.Failure;
import lib.core.Text;
import org.jspecify.annotations.Nullable;

/**
 * Where the HTTP server listens.
 *
 * @param host a name or an address as a URL has it, in lower case
 * @param port 0 for any that is free
 * @param aliases further names by which clients reach the server, such as a proxy's
 */
public record ListenAddress(String host, int port, List<String> aliases) {
  /** Reads {@code [HOST:]PORT}. A port after an alias is ignored. */
  public static ListenAddress parse(String typed, List<String> aliases) {
    Authority address = Authority.parse(typed.contains(":") ? typed : "127.0.0.1:" + typed);
    if (address == null || address.port() < 0 || address.port() > 65_535) {
      throw Failure.usage(
          "\"" + Text.brief(typed, 80) + "\" is no address to listen on.",
          "Give a port, such as 8080, or HOST:PORT, such as 0.0.0.0:8080 or [::1]:8080.");
    }
    return new ListenAddress(
        address.host(), address.port(), aliases.stream().map(ListenAddress::name).toList());
  }

  private static String name(String alias) {
    Authority address = Authority.parse(alias);
    if (address == null) {
      throw Failure.usage(
          "\"" + Text.brief(alias, 80) + "\" is no host name.",
          "Give the name alone, such as mcp.example.org.");
    }
    return address.host();
  }

  /**
   * A host in lower case, and its port or -1. Not {@code URI}, which refuses the underscores that
   * containers have in their names.
   */
  record Authority(String host, int port) {
    private static final Pattern FORM =
        Pattern.compile("([a-z0-9_.-]{1,253}|\\[[0-9a-f:.]{2,45}])(?::(\\d{1,5}))?");

    static @Nullable Authority parse(String text) {
      Matcher parts = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
      if (!parts.matches()) {
        return null;
      }
      return new Authority(
          parts.group(1), parts.group(2) == null ? -1 : Integer.parseInt(parts.group(2)));
    }
  }
}
