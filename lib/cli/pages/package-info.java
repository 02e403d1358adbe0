//SOURCES ../../verify/package-info.java
//SOURCES FetchCommand.java
//SOURCES VerifyCommand.java

/** The commands that read web pages through the API. */
@NullMarked
package lib.cli.pages;

import org.jspecify.annotations.NullMarked;
