//SOURCES Asker.java
//SOURCES Attempt.java
//SOURCES Backends.java
//SOURCES Budget.java
//SOURCES CarryOver.java
//SOURCES Client.java
//SOURCES Collector.java
//SOURCES IdleTimeout.java
//SOURCES Job.java
//SOURCES JobStatus.java
//SOURCES Jobs.java
//SOURCES Plan.java
//SOURCES Planner.java
//SOURCES Route.java
//SOURCES UndeliveredRuns.java

/** A run's whole life: backend choice, budget, asking, saving, joining, collecting and cancelling. */
@NullMarked
package lib.client;

import org.jspecify.annotations.NullMarked;
