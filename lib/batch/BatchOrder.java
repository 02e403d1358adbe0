package lib.batch;

import lib.columns.AskedColumns;
import lib.core.Question;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks of a batch.
 *
 * @param input a path as it was typed, or {@code -}
 * @param shared the options and files that go with every row; its text is not used
 * @param output a path as it was typed; null for standard output
 * @param jobs the most questions at once
 * @param limit how many rows, from the top, may be asked
 */
public record BatchOrder(
    String input,
    @Nullable String template,
    AskedColumns columns,
    Question shared,
    @Nullable String output,
    double budgetUsd,
    int jobs,
    int limit,
    boolean fresh,
    boolean force,
    boolean quiet) {}
