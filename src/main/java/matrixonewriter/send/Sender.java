package matrixonewriter.send;

import java.sql.SQLException;
import matrixonewriter.server.Link;

/** A way of sending. Both store the same thing, inside the caller's transaction. */
public interface Sender {
  void send(Link link, Rows rows, Action action) throws SQLException;

  /**
   * Writes no row, which proves the privilege. On MatrixOne it also makes this node wait for the
   * commits of the others, and as a load it locks a keyed table.
   */
  void touch(Link link) throws SQLException;
}
