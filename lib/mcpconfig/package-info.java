//SOURCES ../host/package-info.java
//SOURCES Session.java

/** Each MCP client's config file: the entry it wants, how to add it, and the proof that it works. */
@NullMarked
package lib.mcpconfig;

import org.jspecify.annotations.NullMarked;
