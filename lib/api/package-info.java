//DEPS org.apache.httpcomponents.core5:httpcore5:5.4.4
//SOURCES AgentRun.java
//SOURCES ApiBackend.java
//SOURCES ApiCall.java
//SOURCES ApiCaller.java
//SOURCES ApiOptions.java
//SOURCES ApiPages.java
//SOURCES ApiReply.java
//SOURCES ApiSearch.java
//SOURCES Connection.java
//SOURCES ConnectionPool.java
//SOURCES DryRun.java
//SOURCES Level.java
//SOURCES Network.java
//SOURCES NetworkFailures.java
//SOURCES Pacer.java
//SOURCES Preload.java
//SOURCES Refusal.java
//SOURCES Requests.java
//SOURCES Retries.java
//SOURCES RunFacts.java
//SOURCES RunOutput.java
//SOURCES RunReader.java
//SOURCES SharedFiles.java
//SOURCES StructuredText.java
//SOURCES Transport.java
//SOURCES Trust.java

/** Perplexity's Agent and Search APIs. */
@NullMarked
package lib.api;

import org.jspecify.annotations.NullMarked;
