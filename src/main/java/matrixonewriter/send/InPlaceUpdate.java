package matrixonewriter.send;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import matrixonewriter.schema.TypeKind;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the rows of many keys, and leaves the indexes alone where it can. The new rows gather in
 * a scratch table. One whose indexed values are those of the stored row is applied by an UPDATE of
 * the other columns, and the rest by a delete and an insert. A new row may have another key than
 * these, if the table no longer holds that.
 */
public final class InPlaceUpdate {
  /** Two values of these kinds are equal on the server only if they are the same. */
  private static final TypeKind[] EXACT = {
    TypeKind.INTEGER,
    TypeKind.DECIMAL,
    TypeKind.BOOLEAN,
    TypeKind.CHAR,
    TypeKind.VARCHAR,
    TypeKind.ENUM,
    TypeKind.UUID,
    TypeKind.DATE,
    TypeKind.TIME,
    TypeKind.DATETIME,
    TypeKind.INSTANT
  };

  private final Routes routes;
  private final Layout layout;
  private final KeyList list;
  private final List<byte[][]> keys;
  private final Key key;
  private final int[] assigned;

  /** 1 where a new row agrees with the stored one in all that is not assigned, and else 0. */
  private final String agrees;

  private @Nullable ScratchTable scratch;
  private long gathered;
  private long replaced = -1;

  private InPlaceUpdate(
      Routes routes, KeyList list, List<byte[][]> keys, Key key, Predicate<Field> compared) {
    this.routes = routes;
    this.list = list;
    this.keys = keys;
    this.key = key;
    layout = routes.layout;
    assigned = layout.select(compared.negate());
    agrees =
        Arrays.stream(layout.select(compared))
            .filter(field -> !key.has(field))
            .mapToObj(layout.fields::get)
            .map(InPlaceUpdate::isSame)
            .collect(joining(" AND ", "CASE WHEN ", " THEN 1 ELSE 0 END"));
  }

  /**
   * Null where it would gain nothing, or the table is not a plain one. {@code indexed} names the
   * columns of its plain indexes. It may try a scratch table out, so no transaction may hold the
   * table.
   */
  public static @Nullable InPlaceUpdate of(
      Routes routes, KeyList list, List<byte[][]> keys, Set<String> indexed) {
    Layout layout = routes.layout;
    Quirks quirks = layout.quirks;
    Key key =
        layout.keys.unique.stream()
            .filter(each -> each.columns.equals(list.columns()))
            .findFirst()
            .orElse(null);
    Predicate<Field> exact = field -> field.column.type.is(EXACT) && !field.column.setOnUpdate;
    Predicate<Field> compared =
        field ->
            field.inKey
                || !quirks.assignsFromJoin(field)
                || (indexed.contains(field.column.name) && exact.test(field));
    boolean suits =
        key != null
            && list.joins(keys)
            && routes.first == Route.DIRECT
            && layout.unsentColumns().isEmpty()
            && quirks.nullSensitiveKeys.isEmpty()
            && !layout.dialect.has(Trait.MISREADS_ITS_LARGE_WRITES)
            && !layout.table.features.columnClauses.isEmpty()
            && layout.select(compared).length > key.fields.length
            && layout.select(compared.and(exact.negate())).length == 0
            && routes.allowsScratch(Action.Kind.INSERT);
    return key != null && suits ? new InPlaceUpdate(routes, list, keys, key, compared) : null;
  }

  private static String isSame(Field field) {
    String name = Sql.name(field.column.name);
    String equal = "t." + name + " = s." + name;
    return field.column.nullable
        ? "(" + equal + " OR (t." + name + " IS NULL AND s." + name + " IS NULL))"
        : equal;
  }

  /** Takes some of the new rows. From the first that no load can carry, all are inserted. */
  public void add(TargetConnection connection, Rows rows) throws SQLException {
    if (replaced >= 0 || !rows.isLoadable()) {
      finish(connection);
      new Transfer(connection, routes, Route.SCRATCH, false, rows).insertAll();
      return;
    }
    Loader loader = new Loader(layout, false);
    int[] all = Rows.range(0, rows.count());
    if (scratch == null) {
      scratch = new ScratchTable(connection, layout, loader, rows, all, layout.allFields(), false);
    } else {
      loader.load(connection, scratch.name, layout.allFields(), rows, all, false);
    }
    gathered += rows.count();
  }

  /** Gives the number of stored rows that were deleted or updated. */
  public long finish(TargetConnection connection) throws SQLException {
    if (replaced < 0) {
      replaced = scratch == null ? list.delete(connection, keys) : apply(connection, scratch);
    }
    return replaced;
  }

  private long apply(TargetConnection connection, ScratchTable loaded) throws SQLException {
    JoinedRows rows = loaded.rows;
    // Beside a foreign key, an UPDATE's own count is too high.
    long[] counts = rows.countStored(connection, key, agrees);
    long stored = counts[0];
    long agreeing = counts[1];
    long gone =
        stored >= keys.size()
            ? 0
            : list.deleteByJoin(connection, keys, "NOT " + rows.exists(key, JoinedRows.ALL));
    if (agreeing < stored) {
      rows.apply(connection, Action.withoutRows(Action.Kind.DELETE, key), agrees + " = 0");
    }
    long updated =
        agreeing == 0
            ? 0
            : rows.update(
                connection,
                Action.withoutRows(Action.Kind.UPDATE, key, assigned),
                JoinedRows.ALL,
                JoinedRows.ALL);
    long inserted =
        agreeing == gathered
            ? 0
            : rows.apply(
                connection, Action.insert(new int[0]), "NOT " + rows.isStored(key, JoinedRows.ALL));
    if (updated < agreeing || agreeing + inserted != gathered) {
      throw new SQLException(
          "of " + gathered + " rows, the server updated " + updated + " and inserted " + inserted);
    }
    loaded.drop();
    return stored + gone;
  }
}
