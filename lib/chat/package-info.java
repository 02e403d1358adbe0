//DEPS org.jline:jline-reader:4.6.0 org.jline:jline-terminal-ffm:4.6.0
//SOURCES ../agent/package-info.java
//SOURCES Chat.java
//SOURCES Commands.java
//SOURCES Completions.java
//SOURCES Console.java
//SOURCES Editor.java
//SOURCES KeyWatch.java
//SOURCES Picker.java
//SOURCES PlainConsole.java
//SOURCES ScreenConsole.java
//SOURCES Selection.java
//SOURCES Transcript.java
//SOURCES TypedLines.java

/** The terminal chat. */
@NullMarked
package lib.chat;

import org.jspecify.annotations.NullMarked;
