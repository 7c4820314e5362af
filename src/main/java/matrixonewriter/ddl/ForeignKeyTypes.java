package matrixonewriter.ddl;

import static java.util.Objects.requireNonNull;
import static matrixonewriter.schema.TypeKind.CHAR;
import static matrixonewriter.schema.TypeKind.VARCHAR;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.ForeignKey;
import matrixonewriter.server.Dialect;
import matrixonewriter.source.SourceTable;

/** The target needs one type at both ends of a foreign key, where a source may not. */
public final class ForeignKeyTypes {
  private final Map<String, SourceTable> tables = new LinkedHashMap<>();
  private final TypeMapping types;

  private ForeignKeyTypes(Dialect dialect) {
    types = new TypeMapping(TargetLimits.of(dialect));
  }

  /** Gives both ends of each foreign key a type that holds the values of either. */
  public static List<SourceTable> match(List<SourceTable> tables, Dialect dialect) {
    ForeignKeyTypes matched = new ForeignKeyTypes(dialect);
    tables.forEach(table -> matched.tables.put(table.name, table));
    for (boolean changed = true; changed; ) {
      changed = false;
      for (SourceTable child : tables) {
        for (ForeignKey key : child.table.visibleForeignKeys()) {
          for (int part = 0; part < key.columns.size(); part++) {
            changed |=
                matched.share(
                    child.name,
                    key.columns.get(part),
                    key.parent.name(),
                    key.parentColumns.get(part));
          }
        }
      }
    }
    return new ArrayList<>(matched.tables.values());
  }

  private boolean share(String child, String column, String parent, String parentColumn) {
    if (!tables.containsKey(parent)) {
      return false;
    }
    DataType own = type(child, column);
    DataType other = type(parent, parentColumn);
    // Text of two lengths is one type to the server, and each keeps its limit.
    if (own.sql.equals(other.sql) || (own.kind == other.kind && own.is(CHAR, VARCHAR))) {
      return false;
    }
    CommonType wider = new CommonType(types);
    DataType common = wider.of(own, other);
    // No type holds both, so the server will refuse the key.
    if (!common.sql.equals(wider.of(other, own).sql)) {
      return false;
    }
    tables.computeIfPresent(
        child,
        (name, table) ->
            table.with(parts -> parts.sharedTypes.put(table.table.column(column).name, common)));
    tables.computeIfPresent(
        parent,
        (name, table) ->
            table.with(
                parts -> parts.sharedTypes.put(table.table.column(parentColumn).name, common)));
    return true;
  }

  private DataType type(String table, String name) {
    SourceTable source = requireNonNull(tables.get(table));
    Column column = source.table.column(name);
    return source.sharedTypes.getOrDefault(column.name, types.inKey(column.type));
  }
}
