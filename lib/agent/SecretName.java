package lib.agent;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How surely a name means a secret. The less sure, the more its value must look like one. */
enum SecretName {
  /** It ends in a word for a secret, as {@code dbPassword} does. */
  SURE,
  /** It has such a word, and what follows may say whose it is: {@code TOKEN_GITHUB}. */
  LIKELY,
  /** Such as {@code cacheKey} or {@code tokenUrl}. */
  POSSIBLE;

  /** The patterns are for a name in lower case, with {@code _} between its words. */
  private static final Pattern ENDS_IN_SECRET =
      Pattern.compile(
          "(?:pass(?:word|wd|code|_?phrase)|secret|token|credential|authorization"
              + "|(?:^|_|master)auth|(?:^|_)(?:creds|psk)|(?:git(?:hub|lab)?|gh|azure|devops)_pat|(?:^|_|bind|root)pwd?"
              + "|(?:^|_|require|db|store|key)pass"
              + "|(?:api|access|secret|private|signing|encryption|master|license|auth|app|account"
              + "|subscription|service|admin|jwt|hmac|shared|client)_?key)"
              + "s?(?:_?(?:\\d+|prod|production|dev|test|staging|live|old|new|value|base|hash|data"
              + "|salt|default))*$");

  private static final Pattern HAS_SECRET =
      Pattern.compile("(?:password|passwd|secret|token|credential|(?:api|access)_?key)s?(?:_|$)");

  /** After a word for a secret, these say that the value is about the secret. */
  private static final Pattern ABOUT =
      Pattern.compile(
          "(?:^|_)(?:url|uri|endpoint|host|path|file|dir|name|id|arn|ref|env|var|type|kind|format"
              + "|mode|method|provider|store|backend|driver|class|model|version|algorithm|encoder"
              + "|header|field|param|key|prefix|pattern|regex|policy|scope|issuer|audience|region"
              + "|user|username|label|title|description|hint|placeholder|message|error|reset|confirm"
              + "|confirmation|ttl|expiry|expires|expiration|lifetime|timeout|limit|in)s?(?:_|$)");

  static SecretName of(String name) {
    String words = name.replaceAll("(?<=[a-z])(?=[A-Z])|[. -]", "_").toLowerCase(Locale.ROOT);
    // A plural of token is nearly always a count or a parser's list.
    if (words.endsWith("tokens")) {
      return words.matches("(api_|auth_|access_)?tokens") ? LIKELY : POSSIBLE;
    }
    if (name.equals("Cookie") || ENDS_IN_SECRET.matcher(words).find()) {
      return SURE;
    }
    Matcher secret = HAS_SECRET.matcher(words);
    return secret.find() && !ABOUT.matcher(words.substring(secret.end())).find()
        ? LIKELY
        : POSSIBLE;
  }
}
