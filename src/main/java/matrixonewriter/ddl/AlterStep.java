package matrixonewriter.ddl;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.Stream;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.ForeignKey;
import matrixonewriter.schema.TableDefinition;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Dialect;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Sql;
import matrixonewriter.server.Trait;
import org.jspecify.annotations.Nullable;

/** One change to a table that exists. Its statements are one transaction, where DDL can be. */
public final class AlterStep {
  /** Runs statements as one transaction. */
  public interface Transaction {
    void run(List<String> statements) throws SQLException;
  }

  /** From the table as it is by then. */
  public final Function<Catalog.Entry, List<String>> statements;

  /** A lesser change, for a server that refuses this one. */
  private final @Nullable AlterStep otherwise;

  AlterStep(Function<Catalog.Entry, List<String>> statements, @Nullable AlterStep otherwise) {
    this.statements = statements;
    this.otherwise = otherwise;
  }

  public void run(Catalog.Entry stored, Transaction transaction) throws SQLException {
    try {
      transaction.run(statements.apply(stored));
    } catch (SQLException e) {
      if (otherwise == null || !Fault.isRefusal(e)) {
        throw e;
      }
      otherwise.run(stored, transaction);
    }
  }

  /** The first of these clauses of ALTER TABLE that the server takes. An empty one does nothing. */
  static AlterStep alter(TableName table, String... clauses) {
    List<String> sql =
        clauses[0].isEmpty()
            ? emptyList()
            : singletonList("ALTER TABLE " + Sql.name(table) + " " + clauses[0]);
    return new AlterStep(
        stored -> sql,
        clauses.length == 1 ? null : alter(table, Arrays.copyOfRange(clauses, 1, clauses.length)));
  }

  public static AlterStep dropForeignKey(TableName child, ForeignKey key) {
    return alter(child, "DROP FOREIGN KEY " + Sql.name(key.name));
  }

  /** Keeps the column's values, and takes away all that could make or refuse one. */
  public static AlterStep makePlain(TableName table, Column stored, boolean nullable) {
    return alter(
        table,
        "MODIFY "
            + Sql.name(stored.name)
            + " "
            + stored.declaredType()
            + (nullable ? " NULL" : " NOT NULL"));
  }

  /**
   * A server that {@link Trait#ALTER_LACKS_OPTIONS} needs a new table, which lacks foreign keys.
   */
  public static AlterStep changeChecks(
      TableName table, Dialect dialect, Collection<String> dropped, List<Rules.Rule> added) {
    return new AlterStep(
        stored ->
            dialect.has(Trait.ALTER_LACKS_OPTIONS)
                ? rebuild(table, stored, dropped, added)
                : Stream.concat(
                        dropped.stream().map(name -> "DROP CHECK " + Sql.name(name)),
                        added.stream().map(check -> "ADD " + TableDdl.checkClause(check)))
                    .map(clause -> "ALTER TABLE " + Sql.name(table) + " " + clause)
                    .collect(toList()),
        added.isEmpty()
            ? null
            : dropped.isEmpty()
                ? alter(table, "")
                : changeChecks(table, dialect, dropped, emptyList()));
  }

  private static List<String> rebuild(
      TableName table, Catalog.Entry stored, Collection<String> dropped, List<Rules.Rule> added) {
    TableDefinition definition = requireNonNull(stored.definition);
    List<String> checks =
        definition.namedChecks().stream()
            .filter(check -> !dropped.contains(check.name))
            .map(check -> "CONSTRAINT " + Sql.name(check.name) + " CHECK " + check.condition)
            .collect(toList());
    added.forEach(check -> checks.add(TableDdl.checkClause(check)));
    TableName old =
        table.sibling("datax_rebuilt_" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    String columns =
        Sql.names(
            stored.table.columns.stream()
                .filter(column -> !column.generated)
                .map(column -> column.name)
                .collect(toList()));
    return asList(
        // First, since it keeps other sessions from writing until the commit.
        "ALTER TABLE " + Sql.name(table) + " RENAME TO " + Sql.name(old),
        "CREATE TABLE " + Sql.name(table) + definition.withChecks(checks),
        "INSERT INTO "
            + Sql.name(table)
            + " ("
            + columns
            + ") SELECT "
            + columns
            + " FROM "
            + Sql.name(old),
        "DROP TABLE " + Sql.name(old));
  }
}
