package matrixonewriter.write;

/** Where one batch's time went. */
final class Timing {
  /** On the server, without waits for other batches. */
  long busyNanos;

  /** The part of that in which the table or its rows may have been locked. */
  long lockedNanos;

  /** Not part of either: the wait for another session to give up the table's lock. */
  long lockWaitNanos;

  /** The part in which a load travelled. */
  long loadNanos;

  /** The part that COMMIT took, which holds the server's key check of a direct load. */
  long commitNanos;

  /** The quickest check of the table's definition, which is little but two round trips. */
  long checkNanos = Long.MAX_VALUE;

  /** A batch with bad rows or faults takes several, and its time says nothing of the server's. */
  int transactions;
}
