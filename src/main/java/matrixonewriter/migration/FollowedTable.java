package matrixonewriter.migration;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;
import static matrixonewriter.schema.TypeKind.DATETIME;
import static matrixonewriter.schema.TypeKind.INSTANT;
import static matrixonewriter.schema.TypeKind.INTEGER;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import matrixonewriter.config.WriteMode;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.Table;
import matrixonewriter.schema.TypeKind;
import matrixonewriter.send.KeyList;
import matrixonewriter.server.RowHandler;
import matrixonewriter.server.Sql;
import matrixonewriter.source.ChangedKeys;
import matrixonewriter.source.LoggedTable;
import matrixonewriter.source.Selection;
import matrixonewriter.source.SourceSql;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.TableReader;
import matrixonewriter.write.SinkPlan;
import matrixonewriter.write.SinkRuntime;
import matrixonewriter.write.TableSink;
import matrixonewriter.write.TargetTable;
import org.jspecify.annotations.Nullable;

/** One table of a session of follow, with its copy. */
final class FollowedTable {
  final SourceTable source;
  final LoggedTable logged;
  final TableReader reader;

  private final CopyRun run;
  private final TargetDatabase target;
  private @Nullable TableSink sink;
  private @Nullable KeyList locator;
  private boolean archived;

  /** The copy must exist by now. */
  FollowedTable(CopyRun run, SourceTable source, Predicate<Column> locates) {
    this.run = run;
    this.source = source;
    target = run.target;
    reader = new TableReader(run.snapshot(), source);
    logged =
        new LoggedTable(
            source.table.name,
            chooseLocator(
                column -> locates.test(column) && keyList(singletonList(column.name)).isUsable()));
  }

  /**
   * In a table without a key, all rows that share a value are read again. That takes a column which
   * both servers compare alike, so no text, and is quickest with an index.
   */
  private List<Column> chooseLocator(Predicate<Column> usable) {
    List<Column> key = source.table.rowKey();
    if (!key.isEmpty()) {
      return key.stream().allMatch(usable) ? key : emptyList();
    }
    Set<String> indexed =
        Stream.concat(source.table.keys.stream(), source.indexes.stream())
            .map(index -> index.columns.get(0))
            .collect(toSet());
    return source.table.columns.stream()
        .filter(column -> column.type.isDated() || column.type.is(INTEGER, TypeKind.UUID))
        .sorted(
            Comparator.comparing((Column column) -> !indexed.contains(column.name))
                .thenComparing(column -> !column.autoIncrement)
                .thenComparing(column -> column.nullable)
                .thenComparing(column -> !column.type.is(DATETIME, INSTANT, TypeKind.UUID)))
        .filter(usable)
        .limit(1)
        .collect(toList());
  }

  Table copy() {
    return run.plan().stored(source.name).table;
  }

  Set<String> indexedColumns() {
    return source.indexes.stream().flatMap(index -> index.columns.stream()).collect(toSet());
  }

  KeyList keyList(List<String> columns) {
    TargetTable table = run.plan().forCopy(source, WriteMode.INSERT, emptyList());
    return new KeyList(table.table, columns, table.codecs(target.server(), target.retry));
  }

  KeyList locator() {
    if (locator == null) {
      locator = keyList(logged.locator.stream().map(column -> column.name).collect(toList()));
    }
    return locator;
  }

  /**
   * It takes the source's columns, and then those that are kept. Values that cannot stay with their
   * rows are saved first.
   */
  TableSink sink() {
    if (sink == null) {
      KeptColumns kept = new KeptColumns(run, source);
      if (kept.carried().isEmpty() && !archived) {
        kept.archive();
        archived = true;
      }
      TargetTable table = run.plan().forCopy(source, WriteMode.INSERT, kept.carried());
      sink =
          new TableSink(
              SinkPlan.check(table, target.server(), target.retry),
              target.server(),
              target.retry,
              SinkRuntime.ofThisJvm());
    }
    return sink;
  }

  /** For after DDL on the copy. */
  void forgetSink() {
    sink = null;
  }

  /** Adds the locator to a query of the source, and gives its places. */
  int[] selectInSource(Selection selection) {
    SourceSql sql = run.snapshot().source.engine.sql();
    return logged.locator.stream()
        .mapToInt(column -> selection.add(sql.value(column), column.type.isBinary()))
        .toArray();
  }

  int[] selectInCopy(Selection selection) {
    return logged.locator.stream()
        .mapToInt(column -> selection.add(Sql.name(column.name), false))
        .toArray();
  }

  /** Reads the copy as it was last committed. The handler may get a row twice. */
  void scanCopy(Selection selection, String condition, RowHandler rows) {
    target.read(
        "Reading " + source.name,
        connection ->
            connection.atLength(patient -> {
              patient.stream(
                  selection.sql() + " FROM " + target.name(source.name) + " WHERE " + condition,
                  rows);
              return true;
            }));
  }

  static byte[] @Nullable [] pick(byte[] @Nullable [] row, int[] places) {
    byte[] @Nullable [] picked = new byte[places.length][];
    Arrays.setAll(picked, part -> row[places[part]]);
    return picked;
  }

  /** A view that makes each key when it is asked for. */
  static List<byte[][]> unpacked(List<String> keys, int width) {
    return new AbstractList<byte[][]>() {
      @Override
      public byte[][] get(int index) {
        return ChangedKeys.unpack(keys.get(index), width);
      }

      @Override
      public int size() {
        return keys.size();
      }
    };
  }
}
