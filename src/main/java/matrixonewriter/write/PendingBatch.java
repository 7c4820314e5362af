package matrixonewriter.write;

/** A batch on its way to the server, and how it is to travel. */
final class PendingBatch {
  final Batch batch;
  final CommitOrder order;

  /** Taken anew when the batch's turn comes, since it may have waited for long. */
  Concurrency.Setting setting;

  /** Whether it may write to the table while earlier batches of its writer are still at work. */
  final boolean independent;

  final Timing timing = new Timing();

  PendingBatch(Batch batch, CommitOrder order, Concurrency.Setting setting, boolean independent) {
    this.batch = batch;
    this.order = order;
    this.setting = setting;
    this.independent = independent;
  }
}
