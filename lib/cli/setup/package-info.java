//SOURCES ../package-info.java ../../install/package-info.java ../../mcpconfig/package-info.java
//SOURCES LauncherCommand.java
//SOURCES Rehearsal.java
//SOURCES Setup.java

/** The commands that set pplx up: the launcher, and checking that all works. */
@NullMarked
package lib.cli.setup;

import org.jspecify.annotations.NullMarked;
