//FILES lib/desktop/current.json=current.json
//FILES lib/desktop/legacy.json=legacy.json
//SOURCES ../mac/package-info.java
//SOURCES AnswerEnd.java
//SOURCES AppDriver.java
//SOURCES AppFailures.java
//SOURCES AppPreferences.java
//SOURCES AppSession.java
//SOURCES AppStatus.java
//SOURCES AppTimeouts.java
//SOURCES AppWindow.java
//SOURCES BusyControl.java
//SOURCES ClipboardAnswer.java
//SOURCES CurrentAnswerReader.java
//SOURCES CurrentDriver.java
//SOURCES CurrentSettings.java
//SOURCES DesktopBackend.java
//SOURCES Label.java
//SOURCES Labels.java
//SOURCES LegacyAnswerReader.java
//SOURCES LegacyDriver.java
//SOURCES LegacyModels.java
//SOURCES LegacyPages.java
//SOURCES PerplexityApp.java
//SOURCES RunFingerprint.java
//SOURCES ScreenContents.java
//SOURCES ShownTurn.java
//SOURCES SourceMenu.java
//SOURCES SourcesPanel.java
//SOURCES TextOverlap.java
//SOURCES TreeDump.java
//SOURCES WindowLock.java

/** The backend that asks through the Perplexity app for macOS. A <em>look</em> is one reading of the app's window, the <em>tree</em> is what Accessibility gives for it, and the <em>composer</em> is the box in which a question is typed. */
@NullMarked
package lib.desktop;

import org.jspecify.annotations.NullMarked;
