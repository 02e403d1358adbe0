//DEPS org.jspecify:jspecify:1.0.1
//SOURCES Answer.java
//SOURCES AnswerText.java
//SOURCES Attachment.java
//SOURCES Backend.java
//SOURCES BackgroundRuns.java
//SOURCES Check.java
//SOURCES Choice.java
//SOURCES Citation.java
//SOURCES ContextSize.java
//SOURCES Conversation.java
//SOURCES Deadline.java
//SOURCES Digest.java
//SOURCES Events.java
//SOURCES Failure.java
//SOURCES Feature.java
//SOURCES Filters.java
//SOURCES Handle.java
//SOURCES ListedSource.java
//SOURCES Marker.java
//SOURCES Message.java
//SOURCES Mode.java
//SOURCES ModelNames.java
//SOURCES Money.java
//SOURCES Names.java
//SOURCES Options.java
//SOURCES OptionsBuilder.java
//SOURCES PageReader.java
//SOURCES Price.java
//SOURCES Question.java
//SOURCES Reason.java
//SOURCES Recency.java
//SOURCES Remainder.java
//SOURCES Run.java
//SOURCES Source.java
//SOURCES Sources.java
//SOURCES StopSignal.java
//SOURCES Text.java
//SOURCES Ticker.java
//SOURCES Tool.java
//SOURCES WebSearch.java

/** What a question and an answer are, and what a backend promises. Needs only the JDK. */
@NullMarked
package lib.core;

import org.jspecify.annotations.NullMarked;
