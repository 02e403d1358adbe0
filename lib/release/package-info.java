//SOURCES PublishedCatalog.java
//SOURCES ScriptHeader.java

/** Builds the published catalog. No script uses this package; {@code .ci/release} does. */
@NullMarked
package lib.release;

import org.jspecify.annotations.NullMarked;
