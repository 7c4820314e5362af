package matrixonewriter.source;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import matrixonewriter.source.SourceTable.ForeignKey;

/** Chooses the types of PostgreSQL's numbers where its catalog alone does not. */
public final class NumberWidths {
  private NumberWidths() {}

  /** Gives each {@code numeric} without a precision the digits that its values have. */
  public static SourceTable measure(SourceConnection source, SourceTable table)
      throws SQLException {
    SourceTable measured = table;
    for (SourceColumn column : table.columns) {
      if (source.engine == Engine.POSTGRESQL
          && column.type.name.equals("numeric")
          && column.type.size <= 0) {
        // NaN and the infinities have no scale. A huge one makes their column text.
        String digits =
            "SELECT COALESCE(MAX(length(trunc(abs(%s))::text)), 1),"
                + " COALESCE(MAX(COALESCE(scale(%s), 1000)) FILTER (WHERE %s IS NOT NULL), 0) FROM ";
        List<String> row = source.query(digits.replace("%s", column.sql()) + table.sql).get(0);
        int scale = Integer.parseInt(row.get(1));
        int size = Integer.parseInt(row.get(0)) + scale;
        measured =
            measured.retyped(
                column, SourceType.of(source.engine, SourceType.MEASURED_NUMERIC, size, scale));
      }
    }
    return measured;
  }

  /**
   * Gives both ends of each foreign key the wider integer type, since the target needs one type.
   */
  public static List<SourceTable> matchForeignKeys(List<SourceTable> tables) {
    Map<String, SourceTable> byName = new LinkedHashMap<>();
    tables.forEach(table -> byName.put(table.name, table));
    for (boolean changed = true; changed; ) {
      changed = false;
      for (SourceTable child : tables) {
        for (ForeignKey key : child.foreignKeys) {
          for (int part = 0; part < key.columns.size(); part++) {
            String own = key.columns.get(part);
            String other = key.parentColumns.get(part);
            changed |= widen(byName, child.name, own, key.parent, other);
            changed |= widen(byName, key.parent, other, child.name, own);
          }
        }
      }
    }
    return new ArrayList<>(byName.values());
  }

  private static boolean widen(
      Map<String, SourceTable> tables, String name, String column, String peer, String peerColumn) {
    SourceTable table = tables.get(name);
    SourceTable other = tables.get(peer);
    if (table == null || other == null) {
      return false;
    }
    SourceType own = table.column(column).type;
    SourceType wider = other.column(peerColumn).type;
    if (!(own.name + wider.name).matches("int2int[48]|int4int8")) {
      return false;
    }
    tables.put(name, table.retyped(table.column(column), wider));
    return true;
  }
}
