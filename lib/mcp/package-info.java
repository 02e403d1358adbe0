//DEPS io.modelcontextprotocol.sdk:mcp-core:2.2.0
//SOURCES ../client/package-info.java
//SOURCES AnswerTools.java
//SOURCES Arguments.java
//SOURCES Call.java
//SOURCES ClassicEra.java
//SOURCES Era.java
//SOURCES Heap.java
//SOURCES Lines.java
//SOURCES Listings.java
//SOURCES Log.java
//SOURCES ModernEra.java
//SOURCES Options.java
//SOURCES Outcome.java
//SOURCES Pages.java
//SOURCES RankedSearch.java
//SOURCES RecordMapper.java
//SOURCES Routing.java
//SOURCES Server.java
//SOURCES Stdio.java
//SOURCES ToolSpec.java
//SOURCES Toolbox.java
//SOURCES Tools.java
//SOURCES Unread.java
//SOURCES Work.java
//SOURCES Works.java

/** The MCP server: its tools, and the stdio transport that serves them in both protocol eras. */
@NullMarked
package lib.mcp;

import org.jspecify.annotations.NullMarked;
