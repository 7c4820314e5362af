package matrixonewriter.send;

import java.sql.SQLException;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;
import matrixonewriter.config.TableName;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;

/**
 * A keyless table that holds some of a batch's rows for the length of one transaction. MatrixOne
 * cannot load a temporary table, but its DDL is transactional. So on either server nobody else sees
 * it, and no crash leaves it behind.
 */
final class ScratchTable {
  /** The column with each row's place in its batch. */
  static final String NUMBER = "datax_place";

  final JoinedRows rows;
  final TableName name;
  private final TargetConnection connection;
  private final String kindAndName;

  /** Creates and loads it. {@code batch} holds just {@code fields}. */
  ScratchTable(
      TargetConnection connection,
      Layout layout,
      Loader loader,
      Rows batch,
      int[] chosen,
      int[] fields,
      boolean numbered)
      throws SQLException {
    this.connection = connection;
    name =
        layout.table.name.sibling(
            "datax_scratch_" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    kindAndName =
        (layout.dialect.has(Trait.TRANSACTIONAL_DDL) ? "TABLE " : "TEMPORARY TABLE ")
            + Sql.name(name);
    StringJoiner columns = new StringJoiner(", ", " (", ")");
    if (numbered) {
      columns.add(NUMBER + " INT");
    }
    for (int index : fields) {
      Field field = layout.fields.get(index);
      columns.add(Sql.name(field.column.name) + " " + field.scratchType() + " NULL");
    }
    connection.execute("CREATE " + kindAndName + columns);
    loader.load(connection, name, fields, batch, chosen, numbered);
    rows = JoinedRows.inScratch(layout, name);
  }

  void drop() throws SQLException {
    connection.execute("DROP " + kindAndName);
  }
}
