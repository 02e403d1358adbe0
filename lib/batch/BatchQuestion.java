package lib.batch;

import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import lib.columns.Findings;
import org.jspecify.annotations.Nullable;

/** One question of a batch, which all rows that ask it share. Its text is not kept. */
final class BatchQuestion {
  /**
   * An answer that fills the columns.
   *
   * @param askedAt null if this command asked for it
   */
  record SpooledAnswer(AnswerSpool.Place place, @Nullable Instant askedAt) {}

  final String digest;

  /** Its first row, counted from 0 among the rows below the header. */
  final int firstRow;

  /** How many rows ask it. */
  int rows;

  boolean hasRunToCollect;

  /** Done once this command will do no more about it. */
  final CompletableFuture<Boolean> settled = new CompletableFuture<>();

  /** Under {@code --fresh}, the earlier answer until there is a new one. */
  volatile @Nullable SpooledAnswer answer;

  /** The error and any cost, if this command asked or collected in vain. */
  volatile @Nullable Findings failure;

  /** Whether this command would have asked or collected it, had it not stopped. */
  volatile boolean leftOver;

  BatchQuestion(String digest, int firstRow) {
    this.digest = digest;
    this.firstRow = firstRow;
  }
}
