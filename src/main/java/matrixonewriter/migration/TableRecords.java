package matrixonewriter.migration;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;
import matrixonewriter.config.Lists;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.ddl.TableRecord;
import matrixonewriter.server.CatalogQuery;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import org.jspecify.annotations.Nullable;

/** The table in the target that keeps each table's {@link TableRecord}. */
final class TableRecords {
  static final String TABLE = "datax_migration_definition";

  private final String name;

  TableRecords(TableName table) {
    name = Sql.name(table);
  }

  String createSql() {
    return "CREATE TABLE IF NOT EXISTS "
        + name
        + " (table_name VARCHAR(255) PRIMARY KEY, definition LONGTEXT NOT NULL) COLLATE = utf8mb4_bin";
  }

  Map<String, TableRecord> all(TargetConnection connection) throws SQLException {
    Map<String, TableRecord> all = new HashMap<>();
    for (List<@Nullable String> row :
        connection.query("SELECT table_name, definition FROM " + name)) {
      try {
        all.put(
            String.valueOf(row.get(0)), new TableRecord(Json.strings(String.valueOf(row.get(1)))));
      } catch (IOException e) {
        throw new WriterException(
            "the row of " + row.get(0) + " in " + TABLE + " is no JSON; delete it", e);
      }
    }
    return all;
  }

  void save(TargetConnection connection, Map<String, TableRecord> records) throws SQLException {
    for (List<String> some :
        Lists.partition(
            new ArrayList<>(new TreeSet<>(records.keySet())), CatalogQuery.MOST_TABLES)) {
      connection.update(
          "DELETE FROM " + name + " WHERE table_name" + Sql.among(some.size()), some.toArray());
      connection.update(
          "INSERT IGNORE INTO " + name + " VALUES " + Sql.repeat("(?, ?)", some.size(), ", "),
          some.stream()
              .flatMap(
                  table -> Stream.of(table, Json.text(requireNonNull(records.get(table)).entries)))
              .toArray());
    }
  }
}
