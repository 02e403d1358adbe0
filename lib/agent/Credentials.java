package lib.agent;

import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lib.host.ApiKey;

/** Blanks what looks like a credential in a file's text. Every line keeps its number. */
final class Credentials {
  /** What a header puts before a credential. */
  static final String SCHEME = "(?i:Bearer|Basic|Token|ApiKey) ";

  private static final String REST = "[\\w-]{16,}+";
  private static final String ARGUMENT = "[\"']?((?<=[\"'])[^\\n\"']++|[^\\s\"';]++)";

  /** Up to a later word of the same command, whose lines may end in a backslash. */
  private static final String LATER_FLAG = "(?= )(?:[^\\n;|&]|(?<=\\\\)\\n){1,200}?(?<= )";

  /**
   * A kind of credential that is known by its looks.
   *
   * @param pattern its first group, or else the whole match, is blanked
   */
  private record TokenShape(List<String> openings, Pattern pattern) {
    TokenShape(String openings, String rest) {
      this(
          List.of(openings.split(" ", -1)),
          Pattern.compile("(?:\\Q" + openings.replace(" ", "\\E|\\Q") + "\\E)" + rest));
    }
  }

  private static final List<TokenShape> SHAPES =
      List.of(
          new TokenShape(
              "ghp_ gho_ ghu_ ghs_ ghr_ npm_ hf_ gsk_ r8_ whsec_ sbp_", "[A-Za-z0-9]{20,}+"),
          new TokenShape("github_pat_ sk_live_ sk_test_ rk_live_ rk_test_ dop_v1_ doo_v1_", REST),
          new TokenShape(
              "shpat_ shpss_ shpca_ lin_api_ sntrys_ sntryu_ dckr_pat_ sb_secret_", REST),
          new TokenShape("glpat- glrt- gldt- glptt- glsa_ hvs. hvb. ya29. dp.pt.", "[\\w.-]{20,}+"),
          new TokenShape("xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xapp-", "[\\w-]{10,}+"),
          new TokenShape(
              "sk-ant- sk-proj- sk-svcacct- sk-or- pypi-Ag GOCSPX- AGE-SECRET-KEY-", REST),
          // These openings also stand in ordinary names, such as task-list or pplx-launcher.
          new TokenShape(
              "sk- pplx- xai- tvly- nvapi- ntn_ figd_ lsv2_ PMAK- sq0atp- sq0csp-",
              "(?<![a-z]sk-)(?=[\\w-]{0,40}?[A-Za-z0-9]{20})" + REST),
          new TokenShape("AKIA ASIA", "[A-Z0-9]{16}\\b"),
          new TokenShape("AIza ATATT", "[\\w=-]{30,}+"),
          new TokenShape("dapi", "[0-9a-f]{32}"),
          new TokenShape("SG.", "[\\w-]{16,99}+\\." + REST),
          new TokenShape("eyJ", "(?<![\\w-]eyJ)[\\w-]{8,}+\\.[\\w-]{8,}+\\.[\\w.-]*+"),
          // The private part of a JSON Web Key.
          new TokenShape("\"d\" \"p\" \"q\" \"dp\" \"dq\" \"qi\" \"k\"", ": ?\"([\\w-]{43,}+)\""),
          // A PEM file in Base64, as Kubernetes keeps keys.
          new TokenShape("LS0tLS1CRUdJTi", "[A-Za-z0-9+/=]{40,}+"),
          new TokenShape(
              "hooks.slack.com/services/ discord.com/api/webhooks/ discordapp.com/api/webhooks/",
              "([\\w/-]{20,}+)"),
          new TokenShape("api.telegram.org/bot", "(\\d++:" + REST + ")"),
          new TokenShape("Bearer bearer Basic", " (?=[\\w.~+/-]{0,40}[\\d=])([\\w.~+/=-]{16,}+)"),
          new TokenShape(
              "curl", LATER_FLAG + "(?:-u|--user)[ =][\"']?[^\\s:]{1,99}+:([^\\s\"']++)"),
          new TokenShape("mysql mysqldump mysqladmin mariadb", LATER_FLAG + "-p" + ARGUMENT),
          new TokenShape("BasicAuth(", "[^\\n,()]{1,99}+, ?[\"']([^\\n\"']++)"),
          new TokenShape("sshpass", " -p ?" + ARGUMENT),
          new TokenShape("docker podman az", " login" + LATER_FLAG + "-p " + ARGUMENT),
          new TokenShape("echo", " [\"']?[\\w-]++:([^\\s\"']++)[\"']? ?\\| ?(?:sudo )?chpasswd"),
          new TokenShape("IDENTIFIED identified", " (?i:(?:WITH \\w++ )?BY) [\"']([^\\n\"']++)"),
          new TokenShape("oracle:thin:", "\\w++/([^\\s@]++)@"),
          new TokenShape("@tcp(", "(?<=:([^\\s:]{1,99})@tcp\\()"),
          // Digits and a slash after the colon are a port. A password may itself hold an @.
          new TokenShape(
              ":// :\\/\\/",
              "[^\\s/:\"'<>]{0,200}+:(?!\\d++[/?,])([^\\s\"'<>]{1,300})@(?=[\\w\\[${])"),
          new TokenShape("://", "([\\w-]{20,}+)@"));

  private static final WordFinder OPENINGS =
      new WordFinder(SHAPES.stream().flatMap(shape -> shape.openings().stream()).toList());

  /** A reference to a value that is kept elsewhere, a word for no value, or a type. */
  private static final Pattern PLACEHOLDER =
      Pattern.compile(
          "(?:"
              + SCHEME
              + ")?(?:\\$[A-Z_]\\w*+|\\$[a-z_]++|\\$\\d|[$#]?\\{.*}|\\$\\(.*|\\$?\\{\\{.*|<[\\w"
              + " -]*+>|%\\w++%|%[sr]|\\W{0,3}|\\*++|.*:)"
              + "|(?i:true|false|null|nil|none|undefined|yes|no|on|off|read|write|inherit|required"
              + "|optional|str|string|bearer|basic|same-origin|include|omit|jwt|oauth2?)"
              // The version of a package such as jsonwebtoken.
              + "|[~^]\\d++\\.[\\d.]++|\\d{1,2}\\.\\d{1,2}\\.\\d{1,2}");

  private static final Pattern TOKEN = Pattern.compile("(?!0x.{0,20}$)(?=.*\\d)[\\w.~+/=-]{16,}+");
  private static final Pattern HEX = Pattern.compile("(?:0x)?[\\p{XDigit}-]{32,}+");

  private Credentials() {}

  static boolean isPlaceholder(String value) {
    return PLACEHOLDER.matcher(value).matches();
  }

  /** A generated value changes between digits, capitals and small letters far more than a name. */
  static boolean looksRandom(String value) {
    if (!TOKEN.matcher(value).matches()) {
      return false;
    }
    int changes = 0;
    for (int i = 1; i < value.length(); i++) {
      char before = value.charAt(i - 1);
      char c = value.charAt(i);
      if (Character.isDigit(before)
          ? Character.isLetter(c)
          : (Character.isLetter(before) && Character.isDigit(c))
              || (Character.isLowerCase(before) && Character.isUpperCase(c))) {
        changes++;
      }
    }
    return changes * 4 > value.length() || HEX.matcher(value).matches();
  }

  /**
   * The text without its credentials.
   *
   * @param fileName tells whether a bare word after {@code =} is a value or an expression
   * @param pace runs now and then, and may throw to end the work
   */
  static String blank(String fileName, String text, Runnable pace) {
    BitSet secret = new BitSet();
    markShapes(text, secret, pace);
    String name = fileName.toLowerCase(Locale.ROOT);
    if (name.endsWith(".ipynb")) {
      Notebook.mark(text, secret, pace);
    } else {
      new NamedSecrets(name, text, secret).mark(pace);
    }
    if (secret.isEmpty()) {
      return text;
    }
    StringBuilder shown = new StringBuilder();
    int copied = 0;
    for (int start = secret.nextSetBit(0); start >= 0; start = secret.nextSetBit(copied)) {
      shown.append(text, copied, start);
      copied = secret.nextClearBit(start);
      shown.append(text.substring(start, copied).replaceAll("\\S.*", ApiKey.HIDDEN));
    }
    return shown.append(text, copied, text.length()).toString();
  }

  private static void markShapes(String text, BitSet secret, Runnable pace) {
    int at = OPENINGS.next(text, 0);
    while (at >= 0) {
      pace.run();
      int next = at + 1;
      for (TokenShape shape : SHAPES) {
        for (String opening : shape.openings()) {
          if (text.startsWith(opening, at)) {
            Matcher match = shape.pattern().matcher(text).useTransparentBounds(true);
            int group = match.groupCount();
            if (match.region(at, text.length()).lookingAt() && !isPlaceholder(match.group(group))) {
              secret.set(match.start(group), match.end(group));
              next = group == 0 ? match.end() : next;
            }
          }
        }
      }
      at = OPENINGS.next(text, next);
    }
  }
}
