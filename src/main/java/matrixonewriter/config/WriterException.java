package matrixonewriter.config;

import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A failure that ends the job. Its message is written for the person who runs it. */
public class WriterException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public WriterException(String message) {
    super(message);
  }

  public WriterException(String what, Throwable cause) {
    super(what + ": " + describe(cause), cause);
  }

  /** The message on one line. A bare message says too little for a fault such as a missing file. */
  public static String describe(Throwable failure) {
    String text =
        failure instanceof SQLException
            ? failure.getMessage() + networkCause(failure)
            : String.valueOf(failure instanceof WriterException ? failure.getMessage() : failure);
    return text.replaceAll("[\\s\\p{Cntrl}]+", " ").trim();
  }

  /** The driver has one message for an unknown host, a closed port and an untrusted certificate. */
  private static String networkCause(Throwable failure) {
    Throwable cause = causeOfKind(failure, IOException.class);
    return cause == null ? "" : " (" + cause + ")";
  }

  public static @Nullable Throwable causeOfKind(Throwable failure, Class<?> kind) {
    Throwable cause = failure.getCause();
    return cause == null || kind.isInstance(cause) ? cause : causeOfKind(cause, kind);
  }
}
