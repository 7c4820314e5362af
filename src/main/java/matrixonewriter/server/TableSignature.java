package matrixonewriter.server;

import java.io.Serializable;
import java.sql.SQLException;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;

/**
 * A table as it was when the job checked it. A batch compares it after its writes, when the server
 * holds back any further DDL until the commit.
 */
public final class TableSignature implements Serializable {
  private static final long serialVersionUID = 1L;

  private final TableName table;
  private final boolean definitionVisible;
  private final String definition;
  private final String createdAt;

  TableSignature(TableName table, boolean definitionVisible, String definition, String createdAt) {
    this.table = table;
    this.definitionVisible = definitionVisible;
    this.definition = definition;
    this.createdAt = createdAt;
  }

  /** The same definition, after the job's own preSql. MatrixOne's TRUNCATE makes a new table. */
  public TableSignature afterEmptying(Catalog catalog) throws SQLException {
    return new TableSignature(table, definitionVisible, definition, catalog.createdAt(table));
  }

  public void verifyDefinition(Catalog catalog) throws SQLException {
    if (!catalog.definitionText(table, definitionVisible).equals(definition)) {
      throw changed("altered");
    }
  }

  /**
   * For rows that were deleted in the belief that the table has no child. A new one changes nothing
   * in the definition. It comes before {@link #verify}, since to MatrixOne 3 such a table is
   * created anew.
   */
  public void verifyChildless(Catalog catalog) throws SQLException {
    if (catalog.hasChildren(table)) {
      throw changed("given a child table");
    }
  }

  public void verify(Catalog catalog) throws SQLException {
    verifyDefinition(catalog);
    if (!catalog.createdAt(table).equals(createdAt)) {
      throw changed("rebuilt, truncated or created anew");
    }
  }

  private WriterException changed(String how) {
    return new WriterException(
        "table "
            + table
            + " was "
            + how
            + " by another session while the job ran; run the job again");
  }
}
