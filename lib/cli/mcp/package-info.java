//SOURCES ../../mcp/package-info.java
//SOURCES Mcp.java
//SOURCES McpCommand.java

/** The MCP server's command. */
@NullMarked
package lib.cli.mcp;

import org.jspecify.annotations.NullMarked;
