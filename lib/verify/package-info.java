//SOURCES CitedPages.java
//SOURCES Claim.java
//SOURCES Detail.java
//SOURCES Figure.java
//SOURCES NumberWords.java
//SOURCES PageIndex.java
//SOURCES Sentences.java
//SOURCES Verification.java
//SOURCES VerificationView.java
//SOURCES Verifier.java
//SOURCES Words.java

/** Sets an answer's cited sentences beside what their sources say. No model is asked. */
@NullMarked
package lib.verify;

import org.jspecify.annotations.NullMarked;
