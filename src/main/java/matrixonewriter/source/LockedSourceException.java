package matrixonewriter.source;

import matrixonewriter.config.WriterException;

/** Another session keeps a table of the source locked. */
public final class LockedSourceException extends WriterException {
  private static final long serialVersionUID = 1L;

  LockedSourceException(String why) {
    super(why);
  }
}
