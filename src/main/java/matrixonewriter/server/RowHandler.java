package matrixonewriter.server;

import org.jspecify.annotations.Nullable;

/** Takes a row as the bytes that a server sent: text as UTF-8. The outer array is reused. */
public interface RowHandler {
  void take(byte[] @Nullable [] row);
}
