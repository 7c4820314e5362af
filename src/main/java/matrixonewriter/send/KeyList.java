package matrixonewriter.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import matrixonewriter.config.Lists;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Index;
import matrixonewriter.schema.Table;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;
import matrixonewriter.value.Codecs;
import matrixonewriter.value.Refusal;
import matrixonewriter.value.Values;
import org.jspecify.annotations.Nullable;

/** Picks a table's rows by lists of values for some of its columns, which need not be a key. */
public final class KeyList {
  /** The most keys for {@link #condition}. */
  public static final int MOST_LISTED = KeyCondition.MAX_KEYS;

  /** Each join reads the table's indexes whole. */
  private static final int MOST_JOINED = 2_000_000;

  /** A key that its column could not hold. Only comparing the table shows whether that matters. */
  public static final class UnfitKey extends WriterException {
    private static final long serialVersionUID = 1L;

    private UnfitKey(String why) {
      super(why);
    }
  }

  private final Layout layout;

  /** Keys have a value for each of the columns, in this order. */
  public KeyList(Table table, List<String> columns, Codecs codecs) {
    List<Index> keys = singletonList(new Index("key", columns));
    layout =
        new Layout(
            table.with(columns.stream().map(table::column).collect(toList()), keys, emptyList()),
            keys,
            ColumnMapping.of(columns, false),
            codecs,
            false);
  }

  /** False where a column is generated, or only the server can judge its values. */
  public boolean isUsable() {
    return !layout.keys.unique.isEmpty();
  }

  /** Exactly the rows that have one of the keys. */
  public String condition(List<byte[][]> keys) {
    return KeyCondition.among(
        layout, layout.keys.unique.get(0), encode(keys), Rows.range(0, keys.size()));
  }

  /** For one thread. It gives text that is the same for every spelling of a key. */
  public Function<byte[] @Nullable [], String> identity() {
    Rows rows = new Rows(layout.fields.size());
    return key -> {
      rows.clear();
      encode(key, rows);
      return Values.latin1(rows.buffer.array(), 0, rows.buffer.size());
    };
  }

  List<String> columns() {
    return layout.keys.unique.get(0).columns;
  }

  /** Whether the keys travel as a table, which costs less than a long list does. */
  boolean joins(List<byte[][]> keys) {
    return keys.size() > MOST_LISTED
        && layout.dialect.has(Trait.TRANSACTIONAL_DDL)
        && layout.dialect.has(Trait.DIRECT_LOAD);
  }

  /** Gives the number of rows that were deleted. */
  public long delete(TargetConnection connection, List<byte[][]> keys) throws SQLException {
    if (joins(keys)) {
      return deleteByJoin(connection, keys, JoinedRows.ALL);
    }
    long deleted = 0;
    for (List<byte[][]> some : Lists.partition(keys, MOST_LISTED)) {
      deleted +=
          connection.execute("DELETE FROM " + layout.sqlName() + " WHERE " + condition(some));
    }
    return deleted;
  }

  /** Deletes just those of the keys' rows, known as t, that meet the condition. */
  long deleteByJoin(TargetConnection connection, List<byte[][]> keys, String condition)
      throws SQLException {
    Key key = layout.keys.unique.get(0);
    long deleted = 0;
    for (List<byte[][]> some : Lists.partition(keys, MOST_JOINED)) {
      Rows rows = encode(some);
      int[] all = Rows.range(0, rows.count());
      ScratchTable scratch =
          new ScratchTable(
              connection, layout, new Loader(layout, false), rows, all, layout.allFields(), false);
      deleted +=
          scratch.rows.apply(
              connection,
              Action.withoutRows(Action.Kind.DELETE, key),
              KeyCondition.around(key, "t.", rows, all) + " AND " + condition);
      scratch.drop();
    }
    return deleted;
  }

  private Rows encode(List<byte[][]> keys) {
    Rows rows = new Rows(layout.fields.size());
    keys.forEach(key -> encode(key, rows));
    return rows;
  }

  private void encode(byte[] @Nullable [] key, Rows rows) {
    for (int part = 0; part < key.length; part++) {
      Field field = layout.fields.get(part);
      byte[] value = key[part];
      try {
        if (value == null) {
          rows.buffer.putNull();
        } else {
          field.codec.encode(
              field.column.type.isBinary() ? value : new String(value, UTF_8), rows.buffer);
        }
      } catch (Refusal e) {
        throw new UnfitKey(
            "column "
                + field.column.name
                + " of "
                + layout.table.name
                + ": a changed key "
                + e.getMessage());
      }
      rows.endField(part);
    }
    rows.endRow();
  }
}
