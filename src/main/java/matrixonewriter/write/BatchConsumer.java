package matrixonewriter.write;

/** Where a writer's batches go. Tests of batching put one in that needs no server. */
interface BatchConsumer {
  /** Returns once every row is committed, skipped or reported. */
  void write(PendingBatch pending);

  RowCounts totals();
}
