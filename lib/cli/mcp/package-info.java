//SOURCES ../package-info.java ../../mcp/package-info.java
//SOURCES ../setup/package-info.java ../subscription/package-info.java
//SOURCES Mcp.java
//SOURCES McpCommand.java

/** The MCP server's command. */
@NullMarked
package lib.cli.mcp;

import org.jspecify.annotations.NullMarked;
