package matrixonewriter.source;

import matrixonewriter.config.WriterException;

/** Work cannot go on at its snapshot's instant, but may well at a later one. */
public final class StaleSnapshotException extends WriterException {
  private static final long serialVersionUID = 1L;

  public StaleSnapshotException(String why) {
    super(why);
  }

  public StaleSnapshotException(String why, Throwable cause) {
    super(why, cause);
  }
}
