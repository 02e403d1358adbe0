//DEPS net.java.dev.jna:jna:5.19.1
//SOURCES AppBundle.java
//SOURCES ApplicationServices.java
//SOURCES Caffeinate.java
//SOURCES Clipboard.java
//SOURCES CoreFoundation.java
//SOURCES CoreGraphics.java
//SOURCES Element.java
//SOURCES Frameworks.java
//SOURCES MacOs.java
//SOURCES NativeRefs.java
//SOURCES Pasteboard.java
//SOURCES ScreenLock.java
//SOURCES TreeSnapshot.java

/** macOS itself: Accessibility, the clipboard, preferences, the screen lock and launchd. */
@NullMarked
package lib.mac;

import org.jspecify.annotations.NullMarked;
