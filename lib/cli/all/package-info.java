//SOURCES ../api/package-info.java ../mcp/package-info.java ../subscription/package-info.java
//SOURCES CompletionCommand.java
//SOURCES Programs.java

/** Every command and backend under one name. */
@NullMarked
package lib.cli.all;

import org.jspecify.annotations.NullMarked;
