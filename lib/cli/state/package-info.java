//SOURCES ConfigCommand.java
//SOURCES HistoryClearCommand.java
//SOURCES HistoryCommand.java
//SOURCES HistoryRemoveCommand.java
//SOURCES HistorySearchCommand.java
//SOURCES HistoryShowCommand.java
//SOURCES StateCommands.java
//SOURCES UsageCommand.java

/** The commands for what is stored: history, spend and settings. */
@NullMarked
package lib.cli.state;

import org.jspecify.annotations.NullMarked;
