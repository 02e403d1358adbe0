//SOURCES AppJar.java
//SOURCES Installer.java
//SOURCES Jvm.java
//SOURCES Launcher.java
//SOURCES Launchers.java
//SOURCES Training.java
//SOURCES TrainingServer.java

/** The launcher that starts Java directly: its own copy of the code, and a trained AOT cache. */
@NullMarked
package lib.install;

import org.jspecify.annotations.NullMarked;
