//DEPS com.google.re2j:re2j:1.8
//SOURCES Agent.java
//SOURCES CommandFlags.java
//SOURCES CommandRequests.java
//SOURCES Credentials.java
//SOURCES Folder.java
//SOURCES GitSettings.java
//SOURCES Glob.java
//SOURCES GrepPattern.java
//SOURCES IgnoreRules.java
//SOURCES ListingCommands.java
//SOURCES LocalCommand.java
//SOURCES Mentions.java
//SOURCES NamedSecrets.java
//SOURCES Notebook.java
//SOURCES Output.java
//SOURCES Refused.java
//SOURCES SecretFiles.java
//SOURCES SecretName.java
//SOURCES SecretValues.java
//SOURCES ShellWords.java
//SOURCES Walk.java
//SOURCES WordFinder.java
//SOURCES Wording.java

/** Agent mode: commands that can only read one folder, and the loop that lets a model use them. */
@NullMarked
package lib.agent;

import org.jspecify.annotations.NullMarked;
