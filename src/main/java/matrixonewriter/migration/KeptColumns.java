package matrixonewriter.migration;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static matrixonewriter.schema.TypeKind.BIT;
import static matrixonewriter.schema.TypeKind.BOOLEAN;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.DOUBLE;
import static matrixonewriter.schema.TypeKind.FLOAT;
import static matrixonewriter.schema.TypeKind.INTEGER;

import java.util.List;
import matrixonewriter.commit.StagedTable;
import matrixonewriter.config.TableName;
import matrixonewriter.ddl.TableRecord;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.Table;
import matrixonewriter.server.Sql;
import matrixonewriter.source.Finding;
import matrixonewriter.source.SourceTable;
import matrixonewriter.write.RunId;

/** The columns that only the copy has. A row that is replaced keeps its values in them. */
final class KeptColumns {
  private final CopyRun run;
  private final TargetDatabase target;
  private final SourceTable source;
  private final Table copy;
  private final List<Column> columns;

  /** By which a staged row finds the stored one. Empty where there is none. */
  private final List<String> key;

  KeptColumns(CopyRun run, SourceTable source) {
    this.run = run;
    this.source = source;
    target = run.target;
    copy = run.plan().stored(source.name).table;
    // A column that the server fills by itself tells when the row was last written.
    columns =
        copy.columns.stream()
            .filter(column -> !source.table.hasColumn(column.name))
            .filter(column ->
                !column.generated
                    && !column.autoIncrement
                    && !column.setOnUpdate
                    && column.defaultExpression == null)
            .collect(toList());
    key =
        copy.keys.stream()
            .map(index -> index.columns)
            .filter(names ->
                names.stream()
                    .allMatch(name ->
                        source.table.hasColumn(name)
                            && !copy.column(name).nullable
                            && !copy.column(name).generated))
            .findFirst()
            .orElse(emptyList());
  }

  /** Those whose values can stay with their rows. */
  List<String> carried() {
    return key.isEmpty()
        ? emptyList()
        : columns.stream().map(column -> column.name).collect(toList());
  }

  List<String> key() {
    return key;
  }

  /** Fills {@code wider} with the staged rows, each with the values of the row that it replaces. */
  void carry(StagedTable staged, StagedTable wider) {
    Table from = staged.sink.layout.table;
    Table to = wider.sink.layout.table;
    List<Column> sent =
        wider.sink.layout.fields.stream().map(field -> field.column).collect(toList());
    String values =
        sent.stream()
            .map(column ->
                from.hasColumn(column.name)
                    ? "s." + Sql.name(column.name)
                    : storedOrDefault(column))
            .collect(joining(", "));
    target.transactAtLength(
        "Keeping the values of " + String.join(", ", carried()),
        connection -> {
          connection.execute("DELETE FROM " + Sql.name(to.name) + " WHERE 1 = 1");
          return connection.execute(
              "INSERT INTO "
                  + Sql.name(to.name)
                  + " ("
                  + Sql.names(wider.sink.layout.names(wider.sink.layout.allFields()))
                  + ") SELECT "
                  + values
                  + " FROM "
                  + Sql.name(from.name)
                  + " s LEFT JOIN "
                  + Sql.name(copy.name)
                  + " t ON "
                  + Sql.each(key, "t.%s = s.%s", " AND "));
        });
    wider.sink.lastRowNumber.set(staged.sink.lastRowNumber.get());
  }

  private String storedOrDefault(Column column) {
    String stored = "t." + Sql.name(column.name);
    String given = column.defaultValue;
    if (given == null) {
      return stored;
    }
    boolean bare =
        column.type.is(INTEGER, DECIMAL, FLOAT, DOUBLE, BOOLEAN, BIT)
            && given.matches("[-+.\\w]+|b'[01]+'");
    return "CASE WHEN t."
        + Sql.name(key.get(0))
        + " IS NULL THEN "
        + (bare ? given : Sql.literal(given))
        + " ELSE "
        + stored
        + " END";
  }

  /** Before rows are replaced without their values: saves those that came from the source. */
  void archive() {
    List<String> removed = run.plan().stored.record(source.name).names(TableRecord.Entry.REMOVED);
    removed.removeIf(name -> !copy.hasColumn(name));
    if (removed.isEmpty()) {
      return;
    }
    String rows =
        " FROM " + Sql.name(copy.name) + " WHERE " + Sql.each(removed, "%s IS NOT NULL", " OR ");
    if (target
        .read(
            "Looking for kept values",
            connection ->
                connection.atLength(patient -> patient.values("SELECT 1" + rows + " LIMIT 1")))
        .isEmpty()) {
      return;
    }
    TableName archive = copy.name.sibling("datax_kept_" + RunId.next());
    target.transactAtLength(
        "Saving the values of " + String.join(", ", removed),
        connection ->
            connection.execute(
                "CREATE TABLE IF NOT EXISTS "
                    + Sql.name(archive)
                    + " AS SELECT "
                    + Sql.names(copy.columnNames())
                    + rows));
    run.report.findings.add(
        new Finding(
            Finding.Kind.OTHER,
            source.table.name,
            "",
            "the values of "
                + String.join(", ", removed)
                + " cannot stay with their rows, and are saved in "
                + archive));
  }
}
