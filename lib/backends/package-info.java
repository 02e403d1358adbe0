//SOURCES SubscriptionBackends.java

/** Makes the web and Mac app backends. Whoever names this package names those two as well. */
@NullMarked
package lib.backends;

import org.jspecify.annotations.NullMarked;
