//DEPS org.tomlj:tomlj:2.2.0
//SOURCES ConfigDocument.java
//SOURCES ConfigEntry.java
//SOURCES ConfigFile.java
//SOURCES Handshake.java
//SOURCES HttpMessages.java
//SOURCES JsonDocument.java
//SOURCES McpClient.java
//SOURCES ServerAccess.java
//SOURCES Session.java
//SOURCES TomlDocument.java

/** Each MCP client's config file: the entry it wants, how to add it, and the proof that it works. */
@NullMarked
package lib.mcpconfig;

import org.jspecify.annotations.NullMarked;
