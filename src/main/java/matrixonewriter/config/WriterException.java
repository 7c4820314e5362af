package matrixonewriter.config;

import java.sql.SQLException;

/** A failure that ends the job. Its message is written for the person who runs it. */
public final class WriterException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public WriterException(String message) {
    super(message);
  }

  public WriterException(String what, Throwable cause) {
    super(what + ": " + describe(cause), cause);
  }

  /** The message on one line. A bare message says too little for a fault such as a missing file. */
  public static String describe(Throwable failure) {
    boolean explains = failure instanceof WriterException || failure instanceof SQLException;
    return String.valueOf(explains ? failure.getMessage() : failure)
        .replaceAll("[\\s\\p{Cntrl}]+", " ")
        .trim();
  }
}
