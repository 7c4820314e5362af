package matrixonewriter.verify;

import static java.util.Objects.requireNonNull;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.reader.SourceLogin;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.MysqlTypes;
import matrixonewriter.server.Server;
import matrixonewriter.server.Sql;
import matrixonewriter.source.SourceColumn;
import matrixonewriter.source.SourceConnection;
import matrixonewriter.source.SourceTable;
import org.jspecify.annotations.Nullable;

/** Pairs a source's tables with the target's by name, and compares several at once. */
public final class Verifier {
  /** Each takes one connection to each side. */
  private static final int TABLES_AT_ONCE = 4;

  private final Scanner scanner;
  private final SourceConnection source;
  private final String database;

  /** The target's columns, by table and then by name in any letter case. */
  private final Map<String, Map<String, Column>> copies = new HashMap<>();

  /** Reads the target's catalog in one query, since one for each table would outlast the rows. */
  public Verifier(SourceLogin login, SourceConnection source, Server target, String database)
      throws SQLException {
    scanner = new Scanner(login, target);
    this.source = source;
    this.database = database;
    String sql =
        "SELECT table_name, column_name, column_type FROM information_schema.columns"
            + " WHERE table_schema = DATABASE()";
    for (List<@Nullable String> row : target.withRollback(connection -> connection.query(sql))) {
      Column column =
          Column.of(requireNonNull(row.get(1)), MysqlTypes.parse(requireNonNull(row.get(2))));
      copies
          .computeIfAbsent(row.get(0), table -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER))
          .put(column.name, column);
    }
  }

  /** Reports on each table in turn, as soon as it and those before it are done. */
  public void compare(List<SourceTable> tables, Consumer<Verdict> report)
      throws SQLException, InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(TABLES_AT_ONCE);
    try {
      List<Future<Verdict>> verdicts = new ArrayList<>();
      for (SourceTable table : tables) {
        verdicts.add(pool.submit(comparison(table)));
      }
      for (int index = 0; index < tables.size(); index++) {
        report.accept(await(tables.get(index).name, verdicts.get(index)));
      }
    } finally {
      pool.shutdownNow();
    }
  }

  private static Verdict await(String table, Future<Verdict> verdict) throws InterruptedException {
    try {
      return verdict.get();
    } catch (ExecutionException e) {
      Throwable failure = requireNonNull(e.getCause());
      String why =
          failure instanceof ExecutionException
              ? "reading the source failed: "
                  + WriterException.describe(requireNonNull(failure.getCause()))
              : "reading the target failed: " + WriterException.describe(failure);
      return new Verdict(table, Verdict.Kind.UNKNOWN, "could not tell: " + why);
    }
  }

  private Callable<Verdict> comparison(SourceTable table) throws SQLException {
    // MatrixOne keeps table names in lower case, and MySQL as they were given.
    String name =
        copies.containsKey(table.name)
            ? table.name
            : copies.keySet().stream().filter(table.name::equalsIgnoreCase).findFirst().orElse("");
    Map<String, Column> copy = copies.get(name);
    if (copy == null) {
      return lacking(table, "such table that this user may see");
    }
    List<ColumnPair> columns = new ArrayList<>();
    for (SourceColumn column : table.columns) {
      Column copied = copy.get(column.name);
      if (copied == null) {
        return lacking(table, "column " + column.name);
      }
      columns.add(new ColumnPair(column, elementType(table, column), copied));
    }
    return new TableComparison(scanner, table, Sql.name(new TableName(database, name)), columns)
        ::run;
  }

  private static Callable<Verdict> lacking(SourceTable table, String what) {
    return () ->
        new Verdict(table.name, Verdict.Kind.DIFFERENT, "DIFFERENT, the target has no " + what);
  }

  /** The type of an array's elements, or empty. PostgreSQL calls an array of int4 _int4. */
  private String elementType(SourceTable table, SourceColumn column) throws SQLException {
    if (!column.type.name.equals("array")) {
      return "";
    }
    try (PreparedStatement statement =
            source.connection.prepareStatement(
                "SELECT " + column.sql() + " FROM " + table.sql + " WHERE false");
        ResultSet none = statement.executeQuery()) {
      return none.getMetaData().getColumnTypeName(1).replaceFirst("^_", "");
    }
  }
}
