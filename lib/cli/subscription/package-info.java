//SOURCES ../pages/package-info.java
//SOURCES ../mac/package-info.java ../ui/package-info.java
//SOURCES ../chat/package-info.java ../state/package-info.java ../setup/package-info.java
//SOURCES Subscription.java

/** The subscription backends together, for every script that offers them. */
@NullMarked
package lib.cli.subscription;

import org.jspecify.annotations.NullMarked;
