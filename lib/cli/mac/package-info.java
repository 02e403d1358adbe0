//SOURCES ../../desktop/package-info.java
//SOURCES CaffeinateCommand.java
//SOURCES CaffeinateSteps.java
//SOURCES DumpCommand.java
//SOURCES Mac.java

/** The Mac app backend and its commands. */
@NullMarked
package lib.cli.mac;

import org.jspecify.annotations.NullMarked;
