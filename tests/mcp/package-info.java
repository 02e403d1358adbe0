//DEPS io.modelcontextprotocol.sdk:mcp-json-jackson3:2.2.0

/** The MCP server's tests. The SDK's own mapper and validator judge what the server says. */
package tests.mcp;
