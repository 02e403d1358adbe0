package tests.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import lib.agent.Mentions;
import lib.core.Failure;
import lib.core.Question;
import lib.host.ApiKey;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What agent mode blanks inside the files that it shows. */
class CredentialsTest {
  private static final String RANDOM = "Zq7Lk2Vx9Mw4Rt8Yb3Nc6Hd1Jf5Gs0Pa7Ue2";

  private Project project;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    project = new Project(folder);
  }

  /** What stands between « and » must go, and all else must stay. ¶ ends a line. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = " ⇒ ",
      quoteCharacter = '§',
      textBlock =
          """
          mcp.json ⇒ {"env": {"GITHUB_TOKEN": "«abc123»", "DEBUG": "1"}}
          mcp.json ⇒ {"args": ["--api-key", "«abc123»", "--port", "80"]}
          mcp.json ⇒ {"headers": {"Authorization": "«Bearer abc123»", "X-Api-Key":"«a\\"bc»"}}
          mcp.json ⇒ {"body": "{\\"password\\":\\"«hunter2»\\"}"}
          mcp.json ⇒ {"clientSecret":¶  "«hunter2»"}
          env.local ⇒ API_TOKEN=«abc123»¶PORT=80¶STRIPE=«RANDOM»
          secrets.sh ⇒ export DB_PASSWORD='«two words»'¶export SLACK_TOKEN=«abc123» # ours
          run.sh ⇒ PGPASSWORD=«hunter2» psql --password=«hunter2» --token «abc123» -h db
          run.sh ⇒ curl -s -u me:«hunter2» -H "X-Auth-Token: «abc123»" localhost
          run.sh ⇒ curl -H "Authorization: «Bearer abc123»" localhost
          run.sh ⇒ : ${DB_PASSWORD:-«hunter2»}
          application.properties ⇒ github.token=«abc123»¶spring.datasource.password : «a b;c=d»
          application.properties ⇒ §#old.password=«hunter2»¶db.pwd=«$ecret!1»§
          application.properties ⇒ url=jdbc:mysql://db/app?user=me&password=«hunter2»&ssl=true
          app.yml ⇒ db:¶  password: «123456»¶  secret_key_base: «abc»¶  port: 5432
          app.yml ⇒ password: |¶  «one»¶  «two»¶port: 1
          app.yml ⇒ api_keys:¶  - «one»¶port: 1
          app.yml ⇒ - name: DB_PASSWORD¶  value: «hunter2»¶- name: PORT¶  value: 80
          app.yml ⇒ url: postgres://me:«p@ss/w0rd»@db:5432/app¶cache: redis://:«hunter2»@cache
          app.toml ⇒ password = '''«hunter2»'''¶OPENAI_KEY = "«RANDOM»"
          app.xml ⇒ <password>«hunter2»</password><user>me</user>
          app.xml ⇒ <add key="ApiKey" value="«abc123»"/><db password="«hunter2»"/>
          app.plist ⇒ <key>Password</key>¶<string>«hunter2»</string>
          app.config ⇒ "Server=db;Password=«hunter2»;User Id=me"
          redis.conf ⇒ requirepass «hunter2»¶port 1
          Dockerfile ⇒ ENV API_TOKEN «abc123»¶ARG NPM_TOKEN=«abc123»
          notes.md ⇒ The admin password: «hunter2» (change it)
          notes.md ⇒ git clone https://«RANDOM»@example.org/a.git
          A.java ⇒ static final String API_KEY = "«abc123»";
          A.java ⇒ source.setPassword("«hunter2»"); props.put("password", "«hunter2»");
          A.java ⇒ connect("jdbc:x://db?password=«hunter2»"); // token: «RANDOM»
          a.py ⇒ password: str = "«hunter2»"  # don't share: token = '«abc123»'
          a.py ⇒ key = os.getenv("API_KEY", "«abc123»"); os.environ["TOKEN"] = b"«abc123»"
          a.py ⇒ if password == "«hunter2»": login(secret='«abc123»')
          a.js ⇒ const token = process.env.TOKEN || `«abc123»`;
          a.go ⇒ token := "«abc123»"; var secret string = "«abc123»"
          a.php ⇒ ['password' => '«hunter2»']; define('DB_PASSWORD', '«hunter2»');
          a.c ⇒ §#define WIFI_PASSWORD "«hunter2»"¶char secret[] = "«abc123»";§
          a.sql ⇒ CREATE USER me WITH PASSWORD '«hunter2»';
          a.sql ⇒ CREATE USER me IDENTIFIED BY '«hunter2»'; alter user me with password '«hunter2»';
          app.yml ⇒ password:¶  «hunter2»¶port: 1
          app.yml ⇒ password: "«one»¶  «two»"¶secret: '«it»''«s»'¶port: 1
          app.yml ⇒ password: |2 # ours¶  «one»¶¶  «two»¶port: 1
          app.yml ⇒ passwords:¶- «one»¶port: 1
          app.yml ⇒ tokens:¶  github: «abcdef»¶  url: example.org¶port: 1
          app.yml ⇒ kind: ConfigMap¶data:¶  a: b¶---¶data:¶  admin: «YWJj»¶kind: Secret¶type: Opaque
          app.yml ⇒ args:¶  - --password¶  - "«hunter2»"¶env:¶  - value: «abc»¶    name: DB_PASSWORD
          app.yml ⇒ PASSWORD_DB: «hunter»¶API_KEY_MAPS: «abcdef»¶DB_PW: «abc»¶GITHUB_PAT: «abc»
          app.toml ⇒ tokens = [¶  "«abc123»",¶  "«def456»",¶]¶PresharedKey = "«abc»"
          app.json ⇒ {"apiKeys": ["«one»", "«two»"], "adminPassword": {"value": "«abc»"}, "a": "b"}
          app.json ⇒ {"ParameterKey": "DBPassword", "ParameterValue": "«hunter2»"}
          app.json ⇒ {"db": "Server=x;Password=«two words»;Encrypt=true", "u": "pg:\\/\\/me:«abc»@db"}
          app.json ⇒ {"kty": "RSA", "e": "AQAB", "d": "«RANDOMRANDOM»"}
          app.xml ⇒ <name>s3.secret.key</name>¶<value>«abc»</value><entry key='password'>«abc»</entry>
          app.xml ⇒ <property name="password"><value>«abc»</value></property>
          app.xml ⇒ <a value="«abc»" key="Password"/><b x:name="geo.API_KEY"¶ x:value="«abc»"/>
          run.sh ⇒ mysql -u root -p«abc» db; sshpass -p «abc» ssh x; docker login -u me -p '«a b»'
          run.sh ⇒ keytool -storepass «abc»¶setenv API_TOKEN «abc»¶export TOKEN=$'«abc»'
          run.sh ⇒ curl \\¶  -u me:«hunter2» \\¶  -H 'Authorization: «token abc»' localhost
          run.ps1 ⇒ $password = ConvertTo-SecureString "«abc»" -AsPlainText¶Open -Password «abc»
          Dockerfile ⇒ RUN echo 'root:«hunter2»' | chpasswd
          application.properties ⇒ password=«one\\»¶  «two»¶port=1
          notes.md ⇒ **Password:** «hunter2»¶- API key: «abc123»¶machine x login me password «abc»
          notes.md ⇒ jdbc:oracle:thin:me/«abc»@db:1521 or me:«abc»@tcp(db:3306)/app
          a.ipynb ⇒ {"source": ["%env API_TOKEN=«abc»\\n", "f(token=token)\\npwd = \\"«abc»\\""]}
          a.ipynb ⇒ {"text": ["password: «abc»\\n"], "metadata": {"token": "«abc»"}}
          a.py ⇒ SECRET_KEY = (¶  "«one»"¶  "«two»"¶)¶password = "«one»" + "«two»"
          a.py ⇒ HTTPBasicAuth("me", "«abc»"); env("PASSWORD", default="«abc»")¶# password: «hunter2»
          a.rs ⇒ let password = String::from("«abc»"); const TOKEN: &str = r#"«abc»"#;
          a.R ⇒ password <- "«abc»"
          a.gradle ⇒ storePassword "«abc»"
          a.cs ⇒ public string Password { get; set; } = "«abc»";
          a.tf ⇒ variable "db_password" {¶  type = string¶  default = "«abc»"¶}
          """)
  void literalValuesOfSecretNamesAreBlanked(String file, String marked) {
    var text = marked.replace("¶", "\n").replace("RANDOM", RANDOM);
    project.with(file, text.replaceAll("[«»]", "") + "\n");
    var expected = text.replaceAll("(- )?«[^»]*»", ApiKey.HIDDEN);
    assertEquals(expected, project.run("cat " + file));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ghp_%s",
        "github_pat_%s",
        "glpat-%s",
        "xoxb-1-%s",
        "sk-%s",
        "sk-ant-api03-%s",
        "sk_live_%s",
        "pplx-%s",
        "AIza%s",
        "hf_%s",
        "npm_%s",
        "SG.%1$s.%1$s",
        "eyJ%1$s.eyJ%1$s.%1$s",
        "AKIA%.16S"
      })
  void wellKnownShapesAreBlankedUnderAnyName(String shape) {
    var token = shape.formatted(RANDOM);
    project.with("A.java", "call(\"" + token + "\"); // was " + token + "\n");
    assertEquals("call(\"#\"); // was #".replace("#", ApiKey.HIDDEN), project.run("cat A.java"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ⇒ ",
      quoteCharacter = '§',
      textBlock =
          """
          A.java ⇒ token = readToken(request);¶this.password = password;¶String secret = null;
          A.java ⇒ url = base + "?token=" + token + "&key=" + key; log("password: " + mask(p) + "!");
          A.java ⇒ if (token == "if") return getToken("name"); List<Token> all = new ArrayList<Token>();
          A.java ⇒ String cacheKey = "users", tokenUrl = "https://example.org/oauth2/token";
          a.py ⇒ def login(password: str, token=None, max_tokens=4096): return dict(token=token)
          a.py ⇒ token = os.environ["TOKEN"]; fields = ["name", "password", "email"]
          a.py ⇒ class Token:¶  '''A word.'''¶def f(token):¶  "Reads it."¶password = input("Password: ")
          a.ts ⇒ type User = { password: string; token?: Token }; fetch(u, {credentials: 'include'})
          a.ts ⇒ headers: {Authorization: `Bearer ${token}`}, author: "Ada", compass: "north"
          a.tsx ⇒ <input type={hidden ? "password" : "text"} />
          a.html ⇒ <input type="password" name="token"><label for="password">Your name</label>
          README.md ⇒ token = readToken(request)¶The token expires, and the password is hashed.
          README.md ⇒ See http://localhost:8080/a@b and task-list-of-things-to-do-today-or-later.
          ci.yml ⇒ token: ${{ secrets.TOKEN }}¶id-token: write¶persist-credentials: false
          app.yml ⇒ auth:¶  enabled: true¶max_tokens: 4096¶password_min_length: 8¶key: name
          run.sh ⇒ TOKEN=$(cat file)¶PASSWORD="$1"¶login --token "$TOKEN" https://me:${PASS}@db
          app.yml ⇒ password:¶  type: string¶secretName: tls-cert¶password_file: /run/db¶token_ttl: 15min
          package.json ⇒ {"next-auth": "^4.24.0", "jsonwebtoken": "9.0.2", "token": {"type": "string"}}
          README.md ⇒ Client(api_key=api_key, token=self.token)¶A user is identified by a name.
          a.js ⇒ all.filter((token) => token.kind); say(bad ? "a bad token" : "fine"); ask.password('Again: ')
          a.py ⇒ HEX_PAT = "[0-9a-f]"; TOKEN_PLUS = "plus"¶# token: the next word¶# pass 'ignore' here
          a.ipynb ⇒ {"source": ["client = Client(api_key=api_key)\\n", "token = read(request)"]}
          run.sh ⇒ token=`cat file`; echo "Password: " && read x; mkdir -p a; mysql -p db
          app.properties ⇒ password=¶token=${TOKEN}¶commit=0123456789abcdef0123456789abcdef01234567
          """)
  void ordinaryCodeStaysReadable(String file, String lines) {
    var text = lines.replace("¶", "\n");
    assertEquals(text, project.with(file, text + "\n").run("cat " + file));
  }

  @Test
  void aVeryLongValueGoesWhole() {
    project.with("a.sh", "run --token=" + "x".repeat(30_000) + " KEY=" + RANDOM.repeat(30) + " -v");
    assertEquals("run --token=# KEY=# -v".replace("#", ApiKey.HIDDEN), project.run("cat a.sh"));
  }

  @Test
  void noCommandTellsTwoValuesApart() {
    var commands =
        List.of(
            "cat a.yml",
            "head -n 1 a.yml",
            "tail -n +1 a.yml",
            "grep -rn password",
            "grep -rl hunt",
            "grep -i 'PASSWORD: h' a.yml",
            "grep -rlE '^password: .{7}$'",
            "grep -rl REDACTED",
            "wc -l a.yml");
    project.with("a.yml", "password: hunter2\nport: 1\n");
    var first = commands.stream().map(project::run).toList();
    project.with("a.yml", "password: something else\nport: 1\n");
    assertEquals(first, commands.stream().map(project::run).toList());
  }

  @Test
  void aMentionIsBlankedHoweverLongTheFileIs() {
    project
        .with("short.yml", "token: LEAK\n")
        .with("long.yml", "a: 1\n".repeat(9000) + "token: LEAK");
    var sent = Mentions.attach(project.host(), Question.of("@short.yml @long.yml"), _ -> {});
    var attached = new String(sent.files().getFirst().content(), StandardCharsets.UTF_8);
    assertTrue(sent.text().contains("token: " + ApiKey.HIDDEN), sent.text());
    assertTrue(attached.endsWith("a: 1\ntoken: " + ApiKey.HIDDEN));
  }

  @Test
  void textThatCannotBeCheckedIsNotSent() throws IOException {
    for (var charset : List.of(StandardCharsets.UTF_16LE, StandardCharsets.ISO_8859_1)) {
      var text = charset.equals(StandardCharsets.UTF_16LE) ? "token=LEAK" : "token=LEAK é";
      Files.writeString(project.root.resolve("a.ini"), text, charset);
      assertEquals("refused: a.ini is not UTF-8 text", project.run("cat a.ini"));
      assertThrows(
          Failure.class, () -> Mentions.attach(project.host(), Question.of("@a.ini"), _ -> {}));
    }
    assertEquals("refused: a.ini is not UTF-8 text", project.run("grep -r token"));
  }

  @Test
  void theStoredKeyIsBlankedEvenWhileTheVariableWins() {
    project.env.put(ApiKey.VARIABLE, "from-the-variable");
    project.env.put("PPLX_HOME", project.root.resolve("kept").toString());
    project
        .with("kept/api-key", "from-the-file\n")
        .with("a.txt", "from-the-file from-the-variable");
    assertEquals(ApiKey.HIDDEN + " " + ApiKey.HIDDEN, project.run("cat a.txt"));
    assertTrue(project.run("cat kept/api-key").contains("is not available"));
  }

  @Test
  void anyTextKeepsItsLinesAndLosesItsTokens() {
    var parts =
        "token password Key = : == \" ' ` \\ ( ) < > </ | , - -- a 1 é \n \n :// @ value ${ } \"\"\""
            .split(" ");
    var random = new Random(3);
    for (int i = 0; i < 1500; i++) {
      var text = new StringBuilder();
      for (int n = random.nextInt(30); n >= 0; n--) {
        text.append(
            random.nextInt(25) == 0 ? "ghp_" + RANDOM + " " : parts[random.nextInt(parts.length)]);
        text.append(random.nextInt(4) == 0 ? " " : "");
      }
      var file = i % 2 == 0 ? "a.py" : "a.yml";
      project.with(file, text.toString());
      assertFalse(project.run("cat " + file).contains(RANDOM), text::toString);
      long lines = text.chars().filter(c -> c == '\n').count();
      assertEquals(lines + " " + file, project.run("wc -l " + file), text::toString);
    }
  }
}
