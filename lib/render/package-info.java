//DEPS org.commonmark:commonmark:0.33.0
//DEPS org.commonmark:commonmark-ext-gfm-tables:0.33.0
//SOURCES AnswerView.java
//SOURCES Columns.java
//SOURCES Html.java
//SOURCES Line.java
//SOURCES Markdown.java
//SOURCES Maths.java
//SOURCES Messages.java
//SOURCES PipeView.java
//SOURCES ReportFile.java
//SOURCES SafeMarkdown.java
//SOURCES Screen.java
//SOURCES Style.java
//SOURCES Table.java
//SOURCES TerminalView.java
//SOURCES ThreadReport.java

/** Answers for a terminal, a pipe or a program. */
@NullMarked
package lib.render;

import org.jspecify.annotations.NullMarked;
