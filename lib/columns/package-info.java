//SOURCES AskedColumns.java
//SOURCES CellSources.java
//SOURCES ColumnName.java
//SOURCES ColumnType.java
//SOURCES Findings.java

/** Asking for named, typed facts, each with the pages that back it. */
@NullMarked
package lib.columns;

import org.jspecify.annotations.NullMarked;
