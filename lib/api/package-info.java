//JAVA_OPTIONS -Dsun.net.http.retryPost=false
//SOURCES ../host/package-info.java
//SOURCES AgentRun.java
//SOURCES ApiBackend.java
//SOURCES ApiOptions.java
//SOURCES ApiPages.java
//SOURCES ApiSearch.java
//SOURCES Blocking.java
//SOURCES Call.java
//SOURCES Http.java
//SOURCES Level.java
//SOURCES Network.java
//SOURCES Pacer.java
//SOURCES Preload.java
//SOURCES Refusal.java
//SOURCES Reply.java
//SOURCES Requests.java
//SOURCES RunReader.java
//SOURCES StructuredText.java
//SOURCES Upload.java

/** Perplexity's Agent and Search APIs. */
@NullMarked
package lib.api;

import org.jspecify.annotations.NullMarked;
