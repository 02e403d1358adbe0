//DEPS tools.jackson.core:jackson-core:3.3.0
//COMPILE_OPTIONS -XDignore.symbol.file
//SOURCES ../core/package-info.java
//SOURCES Address.java
//SOURCES AnswerJson.java
//SOURCES ApiKey.java
//SOURCES ClassArchive.java
//SOURCES CodeOrigin.java
//SOURCES Disk.java
//SOURCES EventStream.java
//SOURCES HintCommands.java
//SOURCES Host.java
//SOURCES Invocation.java
//SOURCES Json.java
//SOURCES JsonOutput.java
//SOURCES JsonSchema.java
//SOURCES Shutdown.java
//SOURCES Subprocess.java
//SOURCES SystemTerminal.java
//SOURCES Terminal.java
//SOURCES Threads.java

/** The outside world: streams, the environment, files, subprocesses and JSON. */
@NullMarked
package lib.host;

import org.jspecify.annotations.NullMarked;
