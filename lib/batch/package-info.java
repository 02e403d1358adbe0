//DEPS de.siegmar:fastcsv:4.1.0
//DEPS org.dhatim:fastexcel:0.20.2 org.dhatim:fastexcel-reader:0.20.2
//SOURCES AnswerSpool.java
//SOURCES Batch.java
//SOURCES BatchAsker.java
//SOURCES BatchGate.java
//SOURCES BatchJournal.java
//SOURCES BatchOrder.java
//SOURCES BatchPlan.java
//SOURCES BatchProgress.java
//SOURCES BatchQuestion.java
//SOURCES BatchRows.java
//SOURCES BatchSummary.java
//SOURCES CsvRows.java
//SOURCES CsvSink.java
//SOURCES HeaderSearch.java
//SOURCES InputSheet.java
//SOURCES JsonLinesSink.java
//SOURCES LineRows.java
//SOURCES OutputFile.java
//SOURCES RowSink.java
//SOURCES RowSource.java
//SOURCES SheetCell.java
//SOURCES SheetFormat.java
//SOURCES SheetRow.java
//SOURCES Template.java
//SOURCES XlsxRows.java
//SOURCES XlsxSink.java

/** A question for each row of a table, and the table back with the answers. */
@NullMarked
package lib.batch;

import org.jspecify.annotations.NullMarked;
