package tests.api;

import java.util.List;
import lib.host.Json;

/** An answer with one of everything, for trying pplx without a key. */
public final class Showcase {
  private static final String[] SOURCES = {
    "https://example.org/mcp/introduction",
    "https://example.org/mcp/tools",
    "https://example.org/mcp/transports"
  };

  private Showcase() {}

  /** Gives the cited pages a text, for {@code verify} and {@code fetch}. */
  public static void addPages(StandInPages pages) {
    pages.add(
        SOURCES[0],
        "Introduction",
        "2026-10-01",
        "The Model Context Protocol is an open standard for connecting AI applications to tools and"
            + " data.\n\nShared services use Streamable HTTP, from anywhere on the network.");
    pages.add(
        SOURCES[1],
        "Tools",
        "2026-10-01",
        "A server offers tools to a client.\n\nTools are functions that a model may call.");
    pages.add(
        SOURCES[2],
        "Transports",
        "2026-10-01",
        "A client calls a server over JSON-RPC.\n\nWith stdio, a local server is a subprocess of"
            + " the client.");
  }

  /** The fixed answer, or sample values if the request has a schema. */
  public static Script answering(Json request) {
    var schema = request.get("response_format").get("json_schema").get("schema");
    return schema.isPresent() ? new Script(Json.write(sample(schema)), SOURCES) : script();
  }

  private static Object sample(Json schema) {
    if (schema.get("anyOf").isArray()) {
      return sample(schema.get("anyOf").items().getFirst());
    }
    if (schema.get("enum").isArray()) {
      return schema.get("enum").items().getFirst().value();
    }
    var type = schema.get("type");
    return switch (type.isArray() ? type.texts().getFirst() : type.text()) {
      case "object" -> {
        var fields = new Json.Fields();
        schema.get("properties").fields().forEach((name, part) -> fields.with(name, sample(part)));
        yield fields;
      }
      case "array" -> List.of(sample(schema.get("items")));
      case "integer", "number" -> 1;
      case "boolean" -> true;
      default -> schema.get("description").text().contains("YYYY-MM-DD") ? "2026-10-01" : "sample";
    };
  }

  public static Script script() {
    return new Script(
        """
        ## What MCP is

        The **Model Context Protocol** is an open standard that connects AI applications to tools \
        and data.[1] A *server* offers tools, and a *client* calls them over JSON-RPC.[2][3]

        - **Tools** are functions that a model may call, such as `search`.[2]
        - **Resources** are documents that a client may read.
          - 日本語の文章も、絵文字 🎉 も、端末の幅に合わせて正しく折り返されます。

        | Transport | Where the server runs | Best for |
        |---|---|---|
        | stdio | A subprocess of the client | Local tools.[3] |
        | Streamable HTTP | Anywhere on the network | Shared services.[1] |

        ```json
        {"method": "tools/call", "params": {"name": "search"}}
        ```

        > This is a fixed answer from the stand-in, not from Perplexity.
        """,
        SOURCES);
  }
}
