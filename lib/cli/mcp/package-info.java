//SOURCES ../package-info.java
//SOURCES Mcp.java

/** The MCP server's command. */
@NullMarked
package lib.cli.mcp;

import org.jspecify.annotations.NullMarked;
