//FILES lib/desktop/current.json=current.json
//FILES lib/desktop/legacy.json=legacy.json
//SOURCES ../mac/package-info.java
//SOURCES AnswerEnd.java
//SOURCES App.java
//SOURCES BusyControl.java
//SOURCES Copied.java
//SOURCES CurrentAnswer.java
//SOURCES CurrentFlow.java
//SOURCES CurrentSettings.java
//SOURCES DesktopBackend.java
//SOURCES Dump.java
//SOURCES Exchange.java
//SOURCES Flow.java
//SOURCES Inspection.java
//SOURCES Label.java
//SOURCES Labels.java
//SOURCES LegacyAnswer.java
//SOURCES LegacyFlow.java
//SOURCES LegacyModels.java
//SOURCES LegacyPages.java
//SOURCES Overlap.java
//SOURCES Patience.java
//SOURCES Preferences.java
//SOURCES Screen.java
//SOURCES SourceMenu.java
//SOURCES Ticket.java
//SOURCES Trouble.java
//SOURCES Visit.java
//SOURCES Window.java
//SOURCES WindowLock.java

/** The backend that asks through the Perplexity app for macOS. Each app's labels are one file. */
@NullMarked
package lib.desktop;

import org.jspecify.annotations.NullMarked;
