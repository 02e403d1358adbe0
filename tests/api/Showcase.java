package tests.api;

/** An answer with one of everything, for trying pplx without a key. */
public final class Showcase {
  private Showcase() {}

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
        "https://example.org/mcp/introduction",
        "https://example.org/mcp/tools",
        "https://example.org/mcp/transports");
  }
}
