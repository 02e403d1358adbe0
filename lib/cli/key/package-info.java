//SOURCES KeyCommands.java

/** The commands that store and remove the API key. */
@NullMarked
package lib.cli.key;

import org.jspecify.annotations.NullMarked;
