package lib.host;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import lib.core.Failure;
import org.jspecify.annotations.Nullable;

/** Addresses that users may point elsewhere, and addresses that came from the web. */
public final class Address {
  /** The variables that can name a proxy. The first that is set counts. */
  public static final List<String> PROXY_VARIABLES =
      List.of("PERPLEXITY_PROXY", "HTTPS_PROXY", "https_proxy");

  private Address() {}

  /**
   * The names in NO_PROXY, without a leading dot or star-dot: each covers its subdomains anyway.
   */
  public static Stream<String> unproxied(Host host) {
    return Stream.of(host.env("NO_PROXY"), host.env("no_proxy"))
        .filter(Objects::nonNull)
        .flatMap(list -> Stream.of(list.split("[,\\s]+")))
        .map(name -> name.replaceFirst("^\\*?\\.", ""));
  }

  /** The base address in {@code variable}, else the default, without a slash at the end. */
  public static String base(Host host, String variable, String standard) {
    String address = host.env(variable);
    if (address == null) {
      return standard;
    }
    URI uri = parse(address);
    if (uri == null
        || uri.getHost() == null
        || uri.getPort() > 65535
        || uri.getRawUserInfo() != null
        || uri.getRawQuery() != null
        || uri.getRawFragment() != null) {
      throw Failure.setup(
          variable + " is not a plain address.", "Write it like " + standard + ", or unset it.");
    }
    String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
    if (!scheme.equals("https") && !(scheme.equals("http") && isLoopback(uri.getHost()))) {
      throw Failure.setup(
          variable + " must start with https://.", "Plain http is allowed only to this machine.");
    }
    return address.endsWith("/") ? address.substring(0, address.length() - 1) : address;
  }

  /** Judged by the name alone, so that no look-up can be fooled. */
  public static boolean isLoopback(String name) {
    return name.equals("127.0.0.1")
        || name.equalsIgnoreCase("localhost")
        || name.equals("[::1]")
        || name.matches("127(\\.(25[0-5]|2[0-4]\\d|1?\\d?\\d)){3}");
  }

  /** Whether it is safe to link to: an http or https address, and no script or local file. */
  public static boolean isWeb(String url) {
    return url.regionMatches(true, 0, "https://", 0, 8)
        || url.regionMatches(true, 0, "http://", 0, 7);
  }

  public static @Nullable URI parse(String address) {
    try {
      return new URI(address);
    } catch (URISyntaxException e) {
      return null;
    }
  }
}
