package lib.mcpconfig;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import lib.core.Failure;
import lib.host.Host;
import lib.host.Json;
import lib.mcpconfig.ServerAccess.ByCommand;
import lib.mcpconfig.ServerAccess.ByUrl;

/** The server in one client's spelling, laid over whatever that client had under the same name. */
public final class ConfigEntry {
  private static final String FORWARDED = "env_vars";
  private static final String AUTHORIZATION = "Authorization";
  private static final Pattern EXPANDED = Pattern.compile("\\$[{A-Za-z_]|\\{(env|file):");

  /** A variable's name and nothing else, not even a default value. */
  private static final Pattern BARE_REFERENCE = Pattern.compile("\\$\\w+|\\$?\\{(env:)?\\w+(:-)?}");

  /** An old entry's would clash with ours, or leave the server turned off. */
  private static final Set<String> REPLACED =
      Set.of(
          "type",
          "transport",
          "source",
          "enabled",
          "disabled",
          "command",
          "args",
          "url",
          "httpUrl",
          "baseUrl",
          "serverUrl",
          "env",
          "environment",
          FORWARDED,
          "bearer_token",
          "bearer_token_env_var",
          "bearerToken",
          "bearerTokenEnv");

  /** Codex refuses its whole config if an entry has keys of the transport that it does not use. */
  private static final Set<String> ONLY_BY_COMMAND = Set.of("cwd", "envFile");

  private static final Set<String> ONLY_BY_URL =
      Set.of(
          "headers",
          "headersHelper",
          "http_headers",
          "http_headers_helper",
          "env_http_headers",
          "auth",
          "oauth",
          "oauth_resource",
          "scopes");

  private final McpClient client;
  private final Json old;
  private final Map<String, Object> fields = new LinkedHashMap<>();
  private final Map<String, Json> variables = new LinkedHashMap<>();
  private final List<Json> forwarded = new ArrayList<>();
  private final List<String> dropped = new ArrayList<>();

  ConfigEntry(McpClient client, ServerAccess server, Json old) {
    this.client = client;
    this.old = old;
    Set<String> unfit =
        switch (server) {
          case ByCommand command -> startedBy(command);
          case ByUrl address -> reachedAt(address);
        };
    defaults().forEach(fields::putIfAbsent);
    old.fields()
        .forEach((name, value) -> {
          if (unfit.contains(name)) {
            dropped.add(name);
          } else if (!REPLACED.contains(name) && !name.equals(client.headersField())) {
            fields.put(name, value);
          }
        });
  }

  /** Fills in the fields, and returns the names of those that may not stay from the old entry. */
  private Set<String> startedBy(ByCommand server) {
    server.values().forEach(this::refuseExpansion);
    refuseExpansion("The command", String.join(" ", server.command()));
    // Zed once kept the variables inside its command.
    for (Json group :
        List.of(old.get("command").get("env"), old.get("env"), old.get("environment"))) {
      group
          .fields()
          .forEach((name, value) -> {
            if (server.shared() && !BARE_REFERENCE.matcher(value.text()).matches()) {
              dropped.add(name);
            } else {
              variables.put(name, value);
            }
          });
    }
    server.values().forEach((name, value) -> variables.put(name, new Json(value)));
    forwarded.addAll(old.get(FORWARDED).items());
    server.secrets().forEach(this::passOn);
    List<String> command = server.command();
    fields.putAll(
        client.isOpenCode()
            ? Json.with("type", "local").with("command", command)
            : Json.with("type", client.namesTransport() ? "stdio" : null)
                .with("command", command.getFirst())
                .with("args", command.subList(1, command.size())));
    fields.putAll(
        Json.with(client.environmentField(), variables.isEmpty() ? null : variables)
            .with(FORWARDED, forwarded.isEmpty() ? null : forwarded));
    Set<String> unfit = new HashSet<>(ONLY_BY_URL);
    unfit.addAll(server.shared() ? ONLY_BY_COMMAND : Set.of());
    return unfit;
  }

  /** Names a secret, but leaves what the user put there, which may be the only copy of a key. */
  private void passOn(String secret) {
    Json present = variables.get(secret);
    if (client == McpClient.CODEX) {
      if (!forwardedNames().contains(secret)) {
        forwarded.add(new Json(secret));
      }
    } else if (client.takesReferences()
        // Copilot sessions in VS Code drop an entry that prompts for a value.
        && (present == null || present.text().startsWith("${input:"))) {
      variables.put(secret, new Json(client.reference(secret)));
    }
  }

  /** Codex takes a name, or a table that has one. */
  private List<String> forwardedNames() {
    return forwarded.stream()
        .map(item -> (item.isObject() ? item.get("name") : item).text())
        .toList();
  }

  private Set<String> reachedAt(ByUrl server) {
    if (client == McpClient.CLAUDE_DESKTOP) {
      throw Failure.usage(client + "'s config cannot name an HTTP server.", "Leave out --url.");
    }
    if (!client.takesReferences() && !server.holdsSecret()) {
      throw Failure.usage(
          client + " cannot take a token from a variable.",
          "Add --with-key, which writes the token into its config.");
    }
    String url = server.url().toString();
    refuseExpansion("The address", url);
    // What was set up for another address, such as that server's token, must not go to this one.
    boolean isSameServer = old.get(client.urlField()).text().equals(url);
    Map<String, Object> headers =
        new LinkedHashMap<>(isSameServer ? old.get(client.headersField()).fields() : Map.of());
    headers.keySet().removeIf(AUTHORIZATION::equalsIgnoreCase);
    fields.putAll(
        Json.with("type", client.isOpenCode() ? "remote" : client.namesTransport() ? "http" : null)
            .with(client.urlField(), url));
    if (server.holdsSecret()) {
      refuseExpansion("The token", server.authorization());
      headers.put(AUTHORIZATION, server.authorization());
    } else if (client == McpClient.CODEX) {
      fields.put("bearer_token_env_var", ByUrl.TOKEN_VARIABLE);
    } else {
      headers.put(AUTHORIZATION, "Bearer " + client.reference(ByUrl.TOKEN_VARIABLE));
    }
    fields.putAll(Json.with(client.headersField(), headers.isEmpty() ? null : headers));
    Set<String> unfit = new HashSet<>(ONLY_BY_COMMAND);
    unfit.addAll(List.of("env", "environment", FORWARDED));
    unfit.addAll(isSameServer ? Set.of() : ONLY_BY_URL);
    return unfit;
  }

  /** The limits are for older versions, which would not wait for a 45-second call or our start. */
  private Map<String, Object> defaults() {
    return switch (client) {
      case CODEX -> Json.with("startup_timeout_sec", 60).with("tool_timeout_sec", 300);
      case OPENCODE -> Json.with("enabled", true).with("timeout", 60_000);
      case COPILOT -> Json.with("tools", List.of("*"));
      default -> Map.of();
    };
  }

  private void refuseExpansion(String what, String text) {
    if (client.expandsVariables() && EXPANDED.matcher(text).find()) {
      throw Failure.usage(
          what + " holds text that " + client + " would take for a variable.",
          "Use a path or value without $ or {env:.");
    }
  }

  Map<String, Object> fields() {
    return fields;
  }

  /** The names of the old entry's settings and variables that this one does not keep. */
  public List<String> dropped() {
    return dropped;
  }

  /** The flags that the old entry gave to our server; none if it started something else. */
  public List<String> oldFlags() {
    List<String> words = new ArrayList<>(old.get("command").texts());
    words.addAll(old.get("command").get("args").texts());
    words.addAll(old.get("args").texts());
    int server = words.contains("app.mcp") ? words.indexOf("app.mcp") : words.indexOf("mcp");
    return server < 0 ? List.of() : words.subList(server + 1, words.size());
  }

  /** The variables that the server would get from a client started from this shell. */
  public Map<String, String> environment(Host host) {
    Map<String, String> environment = new HashMap<>();
    Set<String> inherited = new HashSet<>(forwardedNames());
    variables.forEach((name, value) -> {
      if (client.expandsVariables() && EXPANDED.matcher(value.text()).lookingAt()) {
        inherited.add(name);
      } else {
        environment.put(name, value.text());
      }
    });
    inherited.retainAll(host.environment().keySet());
    inherited.forEach(name -> environment.putIfAbsent(name, host.environment().get(name)));
    return environment;
  }
}
