//SOURCES ../../batch/package-info.java
//SOURCES Api.java
//SOURCES ApiVersionCommand.java
//SOURCES BatchCommand.java
//SOURCES ConversationCommand.java
//SOURCES EnvelopeCommand.java
//SOURCES JobReport.java
//SOURCES ResearchCommands.java
//SOURCES SchemaCommand.java
//SOURCES SearchCommand.java
//SOURCES Thinking.java

/** The API's own commands, with perplexity-cli's flags and JSON envelope. */
@NullMarked
package lib.cli.api;

import org.jspecify.annotations.NullMarked;
