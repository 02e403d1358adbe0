package lib.agent;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files and folders that are never shown, wherever they lie and in any letter case. */
final class SecretFiles {
  private static final String NAMES =
      """
      .git .hg .svn .ssh .gnupg .aws .azure .gcloud .kube .docker .pplx .password-store .pki
      .terraform keychains keyrings secrets .secrets .secret credentials .credentials
      .netrc _netrc .npmrc .yarnrc.yml .pypirc .pgpass .my.cnf .htpasswd .git-credentials .s3cfg
      .boto .dockercfg .vault-token .terraformrc .dev.vars .mcp.json .claude.json auth.json
      token.json tokens.json kubeconfig wp-config.php settings-security.xml authorized_keys
      cookies.txt cookies.sqlite logins.json key4.db wallet.dat rclone.conf
      .env* *.env id_rsa* id_dsa* id_ecdsa* id_ed25519* ssh_host_*_key .*_history
      *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.keytab *.kdbx *.gpg *.ovpn *.kubeconfig
      token.txt tokens.txt .*_token .*-token *.pkcs12 *.env.local *.env.production #*#
      *.keychain *.keychain-db *.secret *.secrets *.token *.tfvars *.tfvars.json *.tfstate*
      *.pplx-[0-9]*
      """;

  /** In a data file's name these mean secrets. In a source file's they are just its subject. */
  private static final List<String> WORDS =
      List.of("secret", "credential", "password", "apikey", "privatekey", "serviceaccount");

  private static final Set<String> DATA =
      Set.of(
          "",
          "json",
          "yml",
          "yaml",
          "toml",
          "ini",
          "cfg",
          "conf",
          "properties",
          "xml",
          "txt",
          "csv",
          "enc",
          "db",
          "plist");

  private static final Set<String> UNDER_CONFIG = Set.of("gh", "gcloud", "hub", "op", "rclone");
  private static final List<String> COPIES = List.of("~", ".bak", ".old", ".orig", ".swp");
  private static final List<Glob> GLOBS =
      Stream.of(NAMES.strip().split("\\s+", -1)).map(Glob::new).toList();

  /** The body must follow, so that code which only names the header can still be read. */
  private static final Pattern KEY =
      Pattern.compile("PRIVATE KEY(?: BLOCK)? ?----(?s:.){0,200}?[A-Za-z0-9+/]{40}");

  private SecretFiles() {}

  static boolean isNamed(Path path, boolean isFolder) {
    String name = String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT);
    for (String ending : COPIES) {
      name = name.endsWith(ending) ? name.substring(0, name.length() - ending.length()) : name;
    }
    for (Glob glob : GLOBS) {
      if (glob.matches(name)) {
        return true;
      }
    }
    if (isFolder) {
      return UNDER_CONFIG.contains(name) && path.resolveSibling("").endsWith(".config");
    }
    int dot = name.lastIndexOf('.');
    return DATA.contains(dot > 0 ? name.substring(dot + 1) : "")
        && WORDS.stream().anyMatch(name.replace("_", "").replace("-", "")::contains);
  }

  static boolean holdsKey(String text) {
    return text.startsWith("PuTTY-User-Key-File")
        || (text.contains("PRIVATE KEY") && KEY.matcher(text).find());
  }
}
