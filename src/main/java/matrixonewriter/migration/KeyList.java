package matrixonewriter.migration;

import static java.util.stream.Collectors.toList;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import matrixonewriter.reader.ReaderCasts;
import matrixonewriter.schema.Table;
import matrixonewriter.server.Sql;
import matrixonewriter.source.Engine;
import matrixonewriter.source.SourceColumn;
import matrixonewriter.source.SourceTable;

/** All keys of a source's table, in a form that the target can look its own keys up in. */
final class KeyList {
  /** A remainder lies between -31 and 31, so each has its own bit of a positive BIGINT. */
  private static final int KEYS_PER_ROW = 32;

  /** The list's column definitions, by name. */
  final Map<String, String> columns;

  /** Reads the list from the source. */
  final String query;

  /**
   * The rest of a LEFT JOIN to the list {@code k}, which gives the rows {@code t} that it lacks.
   */
  final String lacking;

  /** Whether the list is small enough to read on every run, before any row is known to be gone. */
  final boolean compact;

  private KeyList(Map<String, String> columns, String query, String lacking, boolean compact) {
    this.compact = compact;
    this.columns = columns;
    this.query = query;
    this.lacking = lacking;
  }

  static KeyList of(SourceTable source, Table target) {
    List<SourceColumn> key = source.rowKey();
    if (key.size() == 1 && key.get(0).type.isInteger()) {
      return bitmap(source, key.get(0));
    }
    List<String> names = key.stream().map(column -> column.name).collect(toList());
    return new KeyList(
        Scratch.columnsLike(target, names),
        ReaderCasts.select(source, key),
        sameKey(source) + " WHERE k." + Sql.name(names.get(0)) + " IS NULL",
        false);
  }

  /** True where rows {@code k} and {@code t} have the same key. */
  static String sameKey(SourceTable source) {
    List<String> names = source.rowKey().stream().map(column -> column.name).collect(toList());
    return Sql.each(names, "k.%s = t.%s", " AND ");
  }

  /** One row for each block of neighbouring keys, with a bit for each key that exists. */
  private static KeyList bitmap(SourceTable source, SourceColumn key) {
    String bit = "(%s % " + KEYS_PER_ROW + " + " + (KEYS_PER_ROW - 1) + ")";
    String block = "%s DIV " + KEYS_PER_ROW;
    String selected =
        key.type.engine == Engine.MYSQL
            ? block + ", BIT_OR(1 << " + bit + ")"
            : "%s / " + KEYS_PER_ROW + ", bit_or(1::int8 << " + bit + "::int)";
    Map<String, String> columns = new LinkedHashMap<>();
    columns.put("block", "BIGINT");
    columns.put("bits", "BIGINT");
    String lacking =
        ("k.block = CAST(" + block + " AS SIGNED) WHERE k.bits IS NULL")
            + (" OR (k.bits >> CAST(" + bit + " AS SIGNED)) & 1 = 0");
    return new KeyList(
        columns,
        "SELECT " + selected.replace("%s", key.sql()) + " FROM " + source.sql + " GROUP BY 1",
        lacking.replace("%s", "t." + Sql.name(key.name)),
        true);
  }
}
