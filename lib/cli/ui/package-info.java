//SOURCES ../package-info.java
//SOURCES Ui.java

/** The web backend and its commands. */
@NullMarked
package lib.cli.ui;

import org.jspecify.annotations.NullMarked;
