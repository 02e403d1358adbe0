package lib.batch;

import java.util.stream.Stream;

/**
 * One way to read an input. Each call parses it anew from memory, since a file takes far less room
 * than its cells would.
 */
@FunctionalInterface
interface RowSource {
  /** Every row from the top, blank ones included. A fault in the file throws when it is reached. */
  Stream<SheetRow> rows();
}
