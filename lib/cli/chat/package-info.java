//SOURCES ../../chat/package-info.java
//SOURCES ChatCommand.java

/** Asking with the chat and agent mode. */
@NullMarked
package lib.cli.chat;

import org.jspecify.annotations.NullMarked;
