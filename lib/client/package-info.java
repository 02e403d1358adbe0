//SOURCES ../store/package-info.java
//SOURCES Attempt.java
//SOURCES Backends.java
//SOURCES Budget.java
//SOURCES Client.java
//SOURCES Job.java
//SOURCES Route.java
//SOURCES Silence.java

/** The one way to ask: backend choice, fallback, budget and saving. */
@NullMarked
package lib.client;

import org.jspecify.annotations.NullMarked;
