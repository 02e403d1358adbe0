//SOURCES ../package-info.java
//SOURCES Setup.java

/** The commands that set pplx up: the launcher, and checking that all works. */
@NullMarked
package lib.cli.setup;

import org.jspecify.annotations.NullMarked;
