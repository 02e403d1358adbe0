//DEPS io.modelcontextprotocol.sdk:mcp-core:2.2.0
//DEPS io.projectreactor:reactor-core:3.9.0
//SOURCES ../client/package-info.java
//SOURCES AnswerTools.java
//SOURCES Arguments.java
//SOURCES BearerToken.java
//SOURCES Call.java
//SOURCES ClassicEra.java
//SOURCES Dispatcher.java
//SOURCES Era.java
//SOURCES Heap.java
//SOURCES HttpGuard.java
//SOURCES HttpRefusal.java
//SOURCES HttpReply.java
//SOURCES HttpSessions.java
//SOURCES HttpTransport.java
//SOURCES Lines.java
//SOURCES ListenAddress.java
//SOURCES Listings.java
//SOURCES Log.java
//SOURCES ModernEra.java
//SOURCES Outcome.java
//SOURCES Pages.java
//SOURCES ProtocolHeaders.java
//SOURCES RankedSearch.java
//SOURCES RecordMapper.java
//SOURCES Routing.java
//SOURCES Server.java
//SOURCES ServerOptions.java
//SOURCES StdioTransport.java
//SOURCES ToolAdvice.java
//SOURCES ToolSpec.java
//SOURCES Toolbox.java
//SOURCES Tools.java

/** The MCP server: its tools, served over stdio or HTTP in both protocol eras. */
@NullMarked
package lib.mcp;

import org.jspecify.annotations.NullMarked;
