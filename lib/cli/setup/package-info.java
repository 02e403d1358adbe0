//FILES lib/cli/setup/jbang=../../../jbang
//SOURCES ../../install/package-info.java ../../mcpconfig/package-info.java
//SOURCES DoctorCommand.java
//SOURCES EntryCommand.java
//SOURCES Jbang.java
//SOURCES LauncherCheck.java
//SOURCES LauncherCommand.java
//SOURCES McpAddCommand.java
//SOURCES McpConfigCommand.java
//SOURCES Plugins.java
//SOURCES Report.java
//SOURCES Setup.java
//SOURCES TrainingRun.java
//SOURCES UpdateCommand.java

/** The commands that set pplx up: the launcher, and checking that all works. */
@NullMarked
package lib.cli.setup;

import org.jspecify.annotations.NullMarked;
