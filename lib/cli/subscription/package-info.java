//SOURCES ../mac/package-info.java ../ui/package-info.java ../chat/package-info.java
//SOURCES ../state/package-info.java ../../backends/package-info.java
//SOURCES Subscription.java

/** The subscription backends together, for every script that offers them. */
@NullMarked
package lib.cli.subscription;

import org.jspecify.annotations.NullMarked;
