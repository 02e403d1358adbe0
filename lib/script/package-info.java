//SOURCES ../host/package-info.java ../store/package-info.java ../api/package-info.java
//SOURCES ../client/package-info.java ../web/package-info.java ../desktop/package-info.java
//SOURCES ../backends/package-info.java
//JAVA_OPTIONS --enable-native-access=ALL-UNNAMED
//SOURCES Pplx.java
//SOURCES RecordSchema.java

/** Perplexity for your own JBang scripts: name this file in one DEPS line. */
@NullMarked
package lib.script;

import org.jspecify.annotations.NullMarked;
