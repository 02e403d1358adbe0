package lib.mcpconfig;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import lib.core.Failure;
import lib.host.ApiKey;
import lib.host.Host;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** The server in one client's spelling, laid over whatever that client had under our name. */
public final class Entry {
  /** The id of VS Code's prompt for the key. */
  static final String KEY_INPUT = "pplx-key";

  private static final String KEY_REFERENCE = "${input:" + KEY_INPUT + "}";
  private static final String FORWARDED = "env_vars";
  private static final Pattern EXPANDED = Pattern.compile("\\$[{A-Za-z_]|\\{(env|file):");

  /** These say how to reach a server or turn it off, so an old entry's would clash with ours. */
  private static final Set<String> REPLACED =
      Set.of(
          "type",
          "command",
          "args",
          "env",
          "environment",
          "url",
          "httpUrl",
          "baseUrl",
          "headers",
          "enabled",
          "disabled");

  private final McpClient client;
  private final Server server;
  private final Map<String, Object> fields = new LinkedHashMap<>();
  private final Map<String, Object> variables = new LinkedHashMap<>();
  private final Set<String> forwarded = new TreeSet<>();

  Entry(McpClient client, Server server, Json old) {
    this.client = client;
    this.server = server;
    refuseExpansion();
    for (String field : List.of("env", "environment")) {
      old.get(field).fields().forEach(variables::put);
    }
    variables.putAll(server.values());
    forwarded.addAll(old.get(FORWARDED).texts());
    for (String secret : server.secrets()) {
      if (client == McpClient.CODEX) {
        forwarded.add(secret);
      } else if (client.takesReferences()) {
        // What the user put there, perhaps the only copy of a key, stays.
        variables.putIfAbsent(
            secret,
            client == McpClient.VSCODE && secret.equals(ApiKey.VARIABLE)
                ? KEY_REFERENCE
                : client.reference(secret));
      }
    }
    List<String> command = server.command();
    boolean typed = client == McpClient.CLAUDE_CODE || client == McpClient.VSCODE;
    fields.putAll(
        client.isOpenCode()
            ? Json.object("type", "local", "command", command)
            : Json.object(
                "type", typed ? "stdio" : null,
                "command", command.getFirst(),
                "args", command.subList(1, command.size())));
    fields.putAll(Json.object(client.environmentField(), variables.isEmpty() ? null : variables));
    fields.putAll(limits());
    old.fields()
        .forEach((name, value) -> {
          if (!REPLACED.contains(name)) {
            fields.put(name, value);
          }
        });
    if (!forwarded.isEmpty()) {
      fields.put(FORWARDED, forwarded);
    }
  }

  /** For the clients whose older versions would not wait for a 45-second call, or for our start. */
  private Map<String, Object> limits() {
    return switch (client) {
      case CODEX -> Json.object("startup_timeout_sec", 60, "tool_timeout_sec", 300);
      case OPENCODE -> Json.object("enabled", true, "timeout", 60_000);
      default -> Map.of();
    };
  }

  private void refuseExpansion() {
    if (client.takesReferences() && client != McpClient.CODEX) {
      Map<String, String> texts = new LinkedHashMap<>(server.values());
      texts.put("The command", String.join(" ", server.command()));
      texts.forEach((what, text) -> {
        if (EXPANDED.matcher(text).find()) {
          throw Failure.usage(
              what + " holds text that " + client + " would take for a variable.",
              "Use a path or value without $ or {env:.");
        }
      });
    }
  }

  Map<String, Object> fields() {
    return fields;
  }

  /** Whether the client will ask the user for the key. */
  public boolean promptsForKey() {
    return KEY_REFERENCE.equals(text(variables.get(ApiKey.VARIABLE)));
  }

  /** The variables that the server would get from a client started from this shell. */
  public Map<String, String> environment(Host host) {
    Map<String, String> environment = new HashMap<>();
    Set<String> inherited = new HashSet<>(forwarded);
    variables.forEach((name, value) -> {
      if (client.takesReferences() && EXPANDED.matcher(text(value)).lookingAt()) {
        inherited.add(name);
      } else {
        environment.put(name, text(value));
      }
    });
    inherited.retainAll(host.environment().keySet());
    inherited.forEach(name -> environment.putIfAbsent(name, host.environment().get(name)));
    return environment;
  }

  private static String text(@Nullable Object value) {
    return value instanceof Json json ? json.text() : new Json(value).text();
  }
}
