//DEPS info.picocli:picocli:4.7.7
// lib/install/Jvm.java gives the reasons for these options.
//JAVA_OPTIONS -Xlog:disable -XX:+DisplayVMOutputToStderr -XX:-PrintWarnings -XX:+IgnoreUnrecognizedVMOptions
//JAVA_OPTIONS -XX:+NeverActAsServerClassMachine -XX:InitialRAMPercentage=0 -Xmn8m -XX:TieredStopAtLevel=1 -XX:-UsePerfData
//JAVA_OPTIONS -XX:+UnlockDiagnosticVMOptions -XX:-AOTReplayTraining
//JAVA_OPTIONS -XX:Tier3InvocationThreshold=128 -XX:Tier0InvokeNotifyFreqLog=7 -XX:Tier3MinInvocationThreshold=2
//JAVA_OPTIONS -XX:Tier3CompileThreshold=500 -XX:Tier3BackEdgeThreshold=3000 -XX:C1MaxInlineSize=6
//JAVA_OPTIONS --enable-native-access=ALL-UNNAMED -Djdk.reflect.useNativeAccessorOnly=true
// An archive or an agent that the user's environment names would clash with JBang's class archive.
//JAVA_OPTIONS -Xshare:auto -XX:-AutoCreateSharedArchive -XX:SharedArchiveFile= -XX:ArchiveClassesAtExit=
//JAVA_OPTIONS -XX:+UnlockDiagnosticVMOptions -XX:+AllowArchivingWithJavaAgent
//SOURCES ../host/package-info.java ../store/package-info.java ../api/package-info.java
//SOURCES ../client/package-info.java ../render/package-info.java ../columns/package-info.java
//SOURCES Action.java
//SOURCES AskCommand.java
//SOURCES BackendCommand.java
//SOURCES Cli.java
//SOURCES CommandLineAdvice.java
//SOURCES CommandTree.java
//SOURCES Context.java
//SOURCES Dispatch.java
//SOURCES FilterFlags.java
//SOURCES Group.java
//SOURCES HelpCommand.java
//SOURCES Input.java
//SOURCES NetworkFlags.java
//SOURCES Online.java
//SOURCES Overview.java
//SOURCES PipedInput.java
//SOURCES PluginFolder.java
//SOURCES Program.java
//SOURCES QuestionFlags.java
//SOURCES ReportFlag.java
//SOURCES ResearchQuestionCommand.java
//SOURCES RouteFlags.java
//SOURCES Typos.java
//SOURCES VersionCommand.java

/** What every script shares: finding the command, asking, and reporting failures. */
@NullMarked
package lib.cli;

import org.jspecify.annotations.NullMarked;
