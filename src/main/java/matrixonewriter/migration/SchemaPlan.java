package matrixonewriter.migration;

import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import matrixonewriter.config.WriterException;
import matrixonewriter.ddl.TableDdl;
import matrixonewriter.ddl.TargetLimits;
import matrixonewriter.migration.Checkpoints.Checkpoint;
import matrixonewriter.schema.Table;
import matrixonewriter.source.NumberWidths;
import matrixonewriter.source.SourceConnection;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.TargetLogin;

/** The source's tables beside what the target has of them. Making a plan changes nothing. */
final class SchemaPlan {
  final List<SourceTable> tables;

  /** The tables that the target had when the plan was made, in lower case. */
  final Set<String> existing = new HashSet<>();

  private final Session session;
  private final List<String> left = new ArrayList<>();
  private final List<String> databaseDdl;
  private final Map<String, Table> stored = new ConcurrentHashMap<>();
  private final Map<String, Checkpoint> checkpoints = new HashMap<>();
  private final Map<String, List<String>> tableDdl = new LinkedHashMap<>();

  /** Refuses whatever would destroy or round a value. */
  SchemaPlan(Session session, SourceConnection source, List<SourceTable> chosen)
      throws SQLException {
    this.session = session;
    List<SourceTable> measured = new ArrayList<>();
    Set<String> names = new HashSet<>(singletonList(Checkpoints.TABLE));
    for (SourceTable table : chosen) {
      if (!names.add(table.name.toLowerCase(Locale.ROOT))) {
        throw new WriterException(
            "the name of table "
                + table.name
                + " is taken in the target, which ignores letter case; leave it out with --tables");
      }
      measured.add(NumberWidths.measure(source, table));
    }
    tables = NumberWidths.matchForeignKeys(measured);
    left.addAll(source.otherObjects());

    String database = session.target.database;
    databaseDdl =
        session.read(
            "Looking for " + database, connection -> TargetLogin.databaseDdl(connection, database));
    if (databaseDdl.isEmpty()) {
      existing.addAll(
          session.read("Listing tables", connection -> Session.tables(connection, database)));
    }
    if (existing.contains(Checkpoints.TABLE)) {
      checkpoints.putAll(session.read("Reading checkpoints", session.checkpoints::all));
    }
    tables.forEach(table -> tableDdl.put(table.name, plan(table)));
  }

  private List<String> plan(SourceTable table) {
    requireOwn(table.name);
    TableDdl ddl = ddl(table);
    List<String> statements;
    if (exists(table.name)) {
      Table target = stored(table.name);
      ddl.requireRoom(target);
      statements = ddl.extend(target);
      target.columnNames().stream()
          .filter(column -> !table.find(column).isPresent())
          .forEach(
              column ->
                  left.add(
                      table.name
                          + ": no values for "
                          + column
                          + ", which the source lacks; each row written gets its default"));
    } else {
      statements = singletonList(ddl.create());
    }
    ddl.left().forEach(what -> left.add(table.name + ": " + what));
    return statements;
  }

  TableDdl ddl(SourceTable table) {
    TargetLimits limits = TargetLimits.of(session.server.info().dialect);
    return new TableDdl(table, session.target.table(table.name), limits);
  }

  private void requireOwn(String table) {
    Checkpoint checkpoint = checkpoints.get(table);
    if (checkpoint == null) {
      String anyRow = "SELECT 1 FROM " + session.name(table) + " LIMIT 1";
      if (exists(table)
          && !session.read("Reading " + table, connection -> connection.query(anyRow)).isEmpty()) {
        throw new WriterException(
            "table "
                + session.target.table(table)
                + " holds rows that migrate did not put there; empty it, or leave it out with --tables");
      }
    } else if (!checkpoint.source.equals(session.source.toString())) {
      throw new WriterException(
          String.format(
              "table %s was copied from %s; if that is the same database, update its source in %s",
              table, checkpoint.source, session.target.table(Checkpoints.TABLE)));
    }
  }

  boolean exists(String table) {
    return existing.contains(table.toLowerCase(Locale.ROOT));
  }

  /** Whether an earlier run copied the table whole. */
  boolean wasCopied(String table) {
    return exists(table) && checkpoints.containsKey(table) && checkpoints.get(table).complete;
  }

  /** The table's revision when the plan was made. */
  long revision(String table) {
    return checkpoints.containsKey(table) ? checkpoints.get(table).revision : 0;
  }

  /** What the table needs before it is loaded: to be created, or to get new columns. */
  List<String> statements(String table) {
    return requireNonNull(tableDdl.get(table));
  }

  /** Prints, as a script, the DDL of the included tables and what it leaves out. */
  void print(Report report, Predicate<String> included) {
    List<String> all = new ArrayList<>(databaseDdl);
    tableDdl.keySet().stream().filter(included).forEach(table -> all.addAll(statements(table)));
    all.addAll(new ForeignKeys(session, this).statements());
    all.forEach(sql -> report.say(sql + ";"));
    tellWhatIsLeft(report, "-- ");
  }

  /** The target's table, which must exist by now. */
  Table stored(String table) {
    return stored.computeIfAbsent(table, session::describe);
  }

  /** Creates the database, and records the tables as the commands' own. */
  void claimTables() {
    databaseDdl.forEach(sql -> session.transact(sql, connection -> connection.execute(sql)));
    List<String> unclaimed = new ArrayList<>(tableDdl.keySet());
    unclaimed.removeAll(checkpoints.keySet());
    if (!unclaimed.isEmpty()) {
      session.transact(
          "Recording the tables in " + Checkpoints.TABLE,
          connection -> {
            session.checkpoints.create(connection);
            connection.commit();
            session.checkpoints.claim(connection, unclaimed, session.source.toString());
            return true;
          });
    }
  }

  /** Runs the table's DDL. */
  void prepare(String table) {
    for (String sql : statements(table)) {
      stored.remove(table);
      if (exists(table)) {
        session.transactAtLength("Adding a column", connection -> connection.execute(sql));
      } else {
        session.transact("Creating the table", connection -> connection.execute(sql));
      }
    }
  }

  /** Lists what the source has and the target does not get. */
  void tellWhatIsLeft(Report report, String prefix) {
    left.forEach(what -> report.say(prefix + "Not copied: " + what.replaceAll("\\p{Cntrl}", " ")));
  }
}
