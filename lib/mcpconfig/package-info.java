//SOURCES ../host/package-info.java
//DEPS org.tomlj:tomlj:2.2.0
//SOURCES ConfigFile.java
//SOURCES Document.java
//SOURCES Entry.java
//SOURCES Handshake.java
//SOURCES JsonDocument.java
//SOURCES McpClient.java
//SOURCES Server.java
//SOURCES Session.java
//SOURCES TomlDocument.java
//SOURCES TomlReader.java

/** Each MCP client's config file: the entry it wants, how to add it, and the proof that it works. */
@NullMarked
package lib.mcpconfig;

import org.jspecify.annotations.NullMarked;
