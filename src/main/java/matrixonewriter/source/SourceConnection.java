package matrixonewriter.source;

import static java.util.stream.Collectors.toList;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import matrixonewriter.config.WriterException;

/** One connection to a source, for one thread at a time. */
public final class SourceConnection implements AutoCloseable {
  public final Engine engine;
  public final Connection connection;

  public SourceConnection(Engine engine, Connection connection, List<String> session)
      throws SQLException {
    this.engine = engine;
    this.connection = connection;
    try {
      for (String sql : session) {
        execute(sql);
      }
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  public void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  public SourceCatalog catalog() {
    return engine == Engine.MYSQL ? new MysqlCatalog(this) : new PostgresCatalog(this);
  }

  /** The tables with these names, or all tables for an empty list. Views are not among them. */
  public List<SourceTable> tables(List<String> wanted) throws SQLException {
    SourceCatalog catalog = catalog();
    String schema = catalog.currentSchema();
    if (schema.isEmpty()) {
      throw new WriterException("--from names no database, or no schema that exists");
    }
    List<String> all = catalog.tableNames(schema);
    if (all.isEmpty()) {
      throw new WriterException("the source has no table in " + schema + " that this user may see");
    }
    List<SourceTable> tables = new ArrayList<>();
    for (String name : new LinkedHashSet<>(wanted.isEmpty() ? all : wanted)) {
      if (!all.contains(name)) {
        throw new WriterException(
            "the source has no table '" + name + "'; it has " + String.join(", ", all));
      }
      tables.add(catalog.describe(schema, name));
    }
    return tables;
  }

  /** What the source holds besides its tables, each as in "view sales". */
  public List<String> otherObjects() throws SQLException {
    return catalog().otherObjects(catalog().currentSchema());
  }

  /** Every row as text, with empty text for NULL. */
  public List<List<String>> query(String sql, String... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int index = 0; index < parameters.length; index++) {
        statement.setString(index + 1, parameters[index]);
      }
      List<List<String>> rows = new ArrayList<>();
      try (ResultSet results = statement.executeQuery()) {
        while (results.next()) {
          List<String> row = new ArrayList<>();
          for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
            row.add(Objects.toString(results.getString(column), ""));
          }
          rows.add(row);
        }
      }
      return rows;
    }
  }

  /** The first value of each row. */
  public List<String> values(String sql, String... parameters) throws SQLException {
    return query(sql, parameters).stream().map(row -> row.get(0)).collect(toList());
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
