package lib.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.UUID;
import lib.core.Failure;
import lib.host.Disk;
import lib.host.Host;
import org.jspecify.annotations.Nullable;

/** The secret that every HTTP request must carry. */
final class BearerToken {
  private static final String VARIABLE = "PPLX_MCP_TOKEN";
  private static final String SCHEME = "Bearer ";

  private final byte[] secret;
  private final String source;

  private BearerToken(String token, String source) {
    if (!token.matches("[!-~]{1,4096}")) {
      throw Failure.setup(
          source + " does not hold a usable token.",
          "A token is one word of printable ASCII. Correct it, or remove it to have one made.");
    }
    secret = token.getBytes(UTF_8);
    this.source = source;
  }

  /** The variable's token, or else the stored one, which is made the first time. */
  static BearerToken of(Host host) {
    String given = host.env(VARIABLE);
    if (given != null) {
      return new BearerToken(given, VARIABLE);
    }
    Path file = host.home().resolve("mcp-token");
    if (!Files.exists(file)) {
      create(file);
    }
    return new BearerToken(
        Disk.text(Disk.read(file, 1 << 20), file.toString()).strip(), file.toString());
  }

  /** The variable or file that holds the token. */
  String source() {
    return source;
  }

  /** Takes a time that depends on the header's length alone. */
  boolean isIn(@Nullable String authorization) {
    return authorization != null
        && authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
        && MessageDigest.isEqual(
            authorization.substring(SCHEME.length()).strip().getBytes(UTF_8), secret);
  }

  private static void create(Path file) {
    byte[] random = new byte[32];
    new SecureRandom().nextBytes(random);
    Path draft = file.resolveSibling("." + UUID.randomUUID() + ".tmp");
    try {
      Disk.writeDurably(draft, HexFormat.of().formatHex(random).getBytes(UTF_8));
      try {
        // A link never replaces a file, so two servers that start at once end up with one token.
        Files.createLink(file, draft);
      } catch (FileAlreadyExistsException anotherServerWasFirst) {
        return;
      } finally {
        Files.delete(draft);
      }
    } catch (IOException e) {
      throw Failure.setup(
              "Cannot write " + file + ": " + Disk.reason(e) + ".",
              "Set " + VARIABLE + " to a long random word.")
          .causedBy(e);
    }
  }
}
