// "@fatjar" stops JBang from adding the 205 MB of Node that Playwright depends on: see Bundle.
//DEPS com.microsoft.playwright:playwright:1.64.0@fatjar com.microsoft.playwright:driver:1.64.0
//DEPS com.google.code.gson:gson:2.14.0 org.opentest4j:opentest4j:1.3.0
//SOURCES ../host/package-info.java
//SOURCES Account.java
//SOURCES Asking.java
//SOURCES Browser.java
//SOURCES Bundle.java
//SOURCES Chrome.java
//SOURCES Composer.java
//SOURCES Copies.java
//SOURCES Deadline.java
//SOURCES Driver.java
//SOURCES Entry.java
//SOURCES Feed.java
//SOURCES Follower.java
//SOURCES Gate.java
//SOURCES Launch.java
//SOURCES Limit.java
//SOURCES Models.java
//SOURCES Order.java
//SOURCES PageScript.java
//SOURCES Patch.java
//SOURCES Patience.java
//SOURCES Profile.java
//SOURCES Refusals.java
//SOURCES Reply.java
//SOURCES Site.java
//SOURCES Tab.java
//SOURCES Tabs.java
//SOURCES Ticket.java
//SOURCES Turn.java
//SOURCES Verdict.java
//SOURCES Visit.java
//SOURCES WebBackend.java
//SOURCES Window.java

/** The web app, on the user's subscription: types in the page and reads the page's own stream. */
@NullMarked
package lib.web;

import org.jspecify.annotations.NullMarked;
