//DEPS io.modelcontextprotocol.sdk:mcp-core:2.2.0
// The SDK asks for a release candidate of Reactor. An older SLF4J would print to stderr.
//DEPS io.projectreactor:reactor-core:3.9.0 org.slf4j:slf4j-api:2.0.20
//SOURCES AnswerPages.java
//SOURCES AnswerShape.java
//SOURCES AnswerTools.java
//SOURCES Answers.java
//SOURCES BearerToken.java
//SOURCES BoundedLines.java
//SOURCES CitedAnswerShape.java
//SOURCES ClassicEra.java
//SOURCES Dispatcher.java
//SOURCES FetchTool.java
//SOURCES HeapTrimmer.java
//SOURCES HttpBodies.java
//SOURCES HttpGuard.java
//SOURCES HttpRefusal.java
//SOURCES HttpReply.java
//SOURCES HttpSessions.java
//SOURCES HttpTransport.java
//SOURCES ListenAddress.java
//SOURCES ListingTools.java
//SOURCES McpTool.java
//SOURCES ModernEra.java
//SOURCES OfficialAnswerShape.java
//SOURCES OfficialTools.java
//SOURCES PagePosition.java
//SOURCES ProtocolEra.java
//SOURCES ProtocolHeaders.java
//SOURCES RankedSearchTools.java
//SOURCES RecordMapper.java
//SOURCES Routing.java
//SOURCES ServerLog.java
//SOURCES ServerOptions.java
//SOURCES StdioTransport.java
//SOURCES Tasks.java
//SOURCES ToolAdvice.java
//SOURCES ToolArguments.java
//SOURCES ToolCall.java
//SOURCES ToolResult.java
//SOURCES ToolRunner.java
//SOURCES ToolSchema.java
//SOURCES ToolServer.java
//SOURCES ToolSet.java

/** The MCP server: its tools, served over stdio or HTTP in both protocol eras. */
@NullMarked
package lib.mcp;

import org.jspecify.annotations.NullMarked;
