package matrixonewriter.ddl;

import static matrixonewriter.schema.TypeKind.INTEGER;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.ForeignKey;
import matrixonewriter.source.SourceTable;

/** The target needs one type at both ends of a foreign key, where a source may not. */
public final class ForeignKeyTypes {
  private ForeignKeyTypes() {}

  /** Gives both ends of each foreign key the wider integer type. */
  public static List<SourceTable> match(List<SourceTable> tables) {
    Map<String, SourceTable> byName = new LinkedHashMap<>();
    tables.forEach(table -> byName.put(table.name, table));
    for (boolean changed = true; changed; ) {
      changed = false;
      for (SourceTable child : tables) {
        for (ForeignKey key : child.table.visibleForeignKeys()) {
          for (int part = 0; part < key.columns.size(); part++) {
            String own = key.columns.get(part);
            String other = key.parentColumns.get(part);
            changed |= widen(byName, child.name, own, key.parent.name(), other);
            changed |= widen(byName, key.parent.name(), other, child.name, own);
          }
        }
      }
    }
    return new ArrayList<>(byName.values());
  }

  private static boolean widen(
      Map<String, SourceTable> tables,
      String name,
      String columnName,
      String peer,
      String peerColumn) {
    SourceTable table = tables.get(name);
    SourceTable other = tables.get(peer);
    if (table == null || other == null) {
      return false;
    }
    Column column = table.table.column(columnName);
    DataType wider = other.table.column(peerColumn).type;
    if (!column.type.is(INTEGER) || !wider.is(INTEGER) || column.type.size >= wider.size) {
      return false;
    }
    tables.put(name, table.retyped(column, wider));
    return true;
  }
}
