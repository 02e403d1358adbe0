// "@fatjar" stops JBang from adding the 205 MB of Node that Playwright depends on: see NodeDownload.
//DEPS com.microsoft.playwright:playwright:1.64.0@fatjar com.microsoft.playwright:driver:1.64.0
//DEPS com.google.code.gson:gson:2.14.0 org.opentest4j:opentest4j:1.3.0
//SOURCES Account.java
//SOURCES AnswerReader.java
//SOURCES AskParameters.java
//SOURCES AttachedBrowser.java
//SOURCES BrowserLaunch.java
//SOURCES BrowserLink.java
//SOURCES BrowserSettings.java
//SOURCES BrowserThread.java
//SOURCES Caller.java
//SOURCES Chrome.java
//SOURCES CleanUpScript.java
//SOURCES Composer.java
//SOURCES FrameFeed.java
//SOURCES Gate.java
//SOURCES GuestBrowser.java
//SOURCES HeldBrowser.java
//SOURCES HolderSocket.java
//SOURCES Invitation.java
//SOURCES JsonPatch.java
//SOURCES LockFile.java
//SOURCES ModelPicker.java
//SOURCES NodeDownload.java
//SOURCES PageReply.java
//SOURCES PageScript.java
//SOURCES PlaywrightDriver.java
//SOURCES PlaywrightErrors.java
//SOURCES Profile.java
//SOURCES ProfileLock.java
//SOURCES QuestionFlow.java
//SOURCES QuestionSlots.java
//SOURCES RunFollower.java
//SOURCES RunLocator.java
//SOURCES SignInWindow.java
//SOURCES Site.java
//SOURCES SiteRefusals.java
//SOURCES Tab.java
//SOURCES TabLease.java
//SOURCES TabPool.java
//SOURCES ThreadDocument.java
//SOURCES ThreadEntry.java
//SOURCES UploadFiles.java
//SOURCES WebBackend.java
//SOURCES WebTimeouts.java
//SOURCES Workspace.java

/** The web app, on the user's subscription: types in the page and reads the page's own stream. */
@NullMarked
package lib.web;

import org.jspecify.annotations.NullMarked;
