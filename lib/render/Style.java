package lib.render;

import java.net.URI;
import lib.core.Text;
import lib.host.Address;
import org.jspecify.annotations.Nullable;

/** How text looks at a terminal: the parameters of an SGR escape, and perhaps a link. */
public record Style(String codes, @Nullable String link) {
  public static final Style PLAIN = new Style("", null);
  public static final Style BOLD = new Style("1", null);
  public static final Style DIM = new Style("2", null);
  public static final Style ITALIC = new Style("3", null);
  public static final Style UNDERLINE = new Style("4", null);
  public static final Style ERROR = new Style("31", null);
  public static final Style WARNING = new Style("33", null);
  public static final Style CODE = new Style("32", null);
  public static final Style ACCENT = new Style("36", null);

  public Style and(Style other) {
    return (";" + codes + ";").contains(";" + other.codes + ";")
        ? this
        : new Style(codes.isEmpty() ? other.codes : codes + ";" + other.codes, link);
  }

  /** Clickable, if it is a web address that can stand inside an escape unchanged. */
  public Style linkedTo(String url) {
    boolean fits =
        Address.isWeb(url) && url.length() < 2000 && url.codePoints().noneMatch(Style::isHalf);
    URI uri = fits ? Address.parse(url) : null;
    return uri == null ? this : new Style(codes, uri.toASCIIString());
  }

  /** Half a character, which {@link URI} accepts and then cannot encode. */
  private static boolean isHalf(int c) {
    return Character.getType(c) == Character.SURROGATE;
  }

  /** The text made printable, in this style if there is colour. */
  public String apply(String text, boolean colour) {
    String shown = Text.printable(text);
    if (!colour) {
      return shown;
    }
    shown = codes.isEmpty() ? shown : "\033[" + codes + "m" + shown + "\033[0m";
    return link == null ? shown : "\033]8;;" + link + "\033\\" + shown + "\033]8;;\033\\";
  }
}
