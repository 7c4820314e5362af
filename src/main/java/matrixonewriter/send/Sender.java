package matrixonewriter.send;

import java.sql.SQLException;
import matrixonewriter.server.Link;

/** A way of sending. Both store the same thing, inside the caller's transaction. */
public interface Sender {
  void send(Link link, Rows rows, Action action) throws SQLException;

  /**
   * Writes no row, which proves the privilege. On MatrixOne it also makes this node wait for the
   * commits of the others.
   */
  void touch(Link link) throws SQLException;

  /** Keeps other writers off the whole table until the transaction ends, if this way can. */
  boolean lockTable(Link link) throws SQLException;
}
