//SOURCES Batches.java
//SOURCES Charges.java
//SOURCES FolderLock.java
//SOURCES History.java
//SOURCES Ledger.java
//SOURCES RunFormat.java
//SOURCES Runs.java
//SOURCES Setting.java
//SOURCES Settings.java
//SOURCES Stored.java

/** What pplx keeps under {@code PPLX_HOME}: runs, spend and settings. */
@NullMarked
package lib.store;

import org.jspecify.annotations.NullMarked;
