//SOURCES ../client/package-info.java
//SOURCES Agent.java
//SOURCES Arguments.java
//SOURCES Folder.java
//SOURCES Glob.java
//SOURCES Ignores.java
//SOURCES LinePattern.java
//SOURCES Listing.java
//SOURCES LocalCommand.java
//SOURCES Mentions.java
//SOURCES Needles.java
//SOURCES Output.java
//SOURCES Refused.java
//SOURCES Requests.java
//SOURCES Secrets.java
//SOURCES Walk.java
//SOURCES Wording.java
//SOURCES Words.java

/** Agent mode: commands that can only read one folder, and the loop that lets a model use them. */
@NullMarked
package lib.agent;

import org.jspecify.annotations.NullMarked;
