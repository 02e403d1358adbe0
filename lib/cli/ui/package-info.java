//SOURCES ../../web/package-info.java
//SOURCES LoginCommand.java
//SOURCES LogoutCommand.java
//SOURCES Ui.java
//SOURCES WaitNotes.java

/** The web backend and its commands. */
@NullMarked
package lib.cli.ui;

import org.jspecify.annotations.NullMarked;
