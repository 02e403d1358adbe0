//SOURCES ../package-info.java
//SOURCES ../../desktop/package-info.java
//SOURCES CaffeinateCommand.java
//SOURCES DumpCommand.java
//SOURCES Mac.java
//SOURCES Unattended.java

/** The Mac app backend and its commands. */
@NullMarked
package lib.cli.mac;

import org.jspecify.annotations.NullMarked;
