package matrixonewriter.server;

import java.sql.SQLException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.config.TableName;

/** Shows that a node stores commits by committing an empty table, which is then there to drop. */
public final class TrialTables {
  private static final String PREFIX = "datax_trial_";

  /** A trial takes milliseconds, so an older table is one that a killed job left. */
  private static final long STALE_MILLIS = 1000;

  private final String database;

  /** Those that a lost connection may have left behind. */
  private final Queue<String> leftovers = new ConcurrentLinkedQueue<>();

  private volatile boolean allowed = true;
  private volatile boolean swept;

  TrialTables(String database) {
    this.database = database;
  }

  /** For any table that is made only to be dropped. */
  public static TableName newName(String database) {
    return new TableName(
        database,
        PREFIX
            + System.currentTimeMillis()
            + "_"
            + Integer.toHexString(ThreadLocalRandom.current().nextInt()));
  }

  /** Gives false if no table can be made, and throws a transient error if it was not stored. */
  boolean prove(TargetConnection connection, ServerInfo server) throws SQLException {
    TableName name = newName(database);
    boolean temporary = server.dialect.has(Trait.STORES_TEMPORARY_TABLES);
    if (!allowed || !create(connection, name, temporary)) {
      return false;
    }
    try {
      connection.commit();
      connection.execute("DROP TABLE " + Sql.name(name));
      connection.commit();
    } catch (SQLException e) {
      if (Fault.of(e) == Fault.MISSING_TABLE) {
        throw StorageCheck.notYet("it confirmed a trial commit and did not store it", e);
      }
      if (!temporary) {
        leftovers.add(Sql.name(name));
      }
      throw e;
    }
    if (!temporary && !swept) {
      swept = true;
      dropStale(connection, new Catalog(connection, server).tablesStartingWith(name, PREFIX));
    }
    return true;
  }

  private boolean create(TargetConnection connection, TableName name, boolean temporary)
      throws SQLException {
    try {
      connection.execute("BEGIN");
      // A user may be able to create a table, and not to drop it.
      connection.execute("DROP TABLE IF EXISTS " + Sql.name(name));
      connection.execute(
          "CREATE "
              + (temporary ? "TEMPORARY " : "")
              + "TABLE "
              + Sql.name(name)
              + " (n INT PRIMARY KEY)");
      return true;
    } catch (SQLException e) {
      if (Fault.of(e) == Fault.TRANSIENT) {
        throw e;
      }
      // A missing database may be there next time.
      allowed = Fault.of(e) != Fault.DENIED;
      connection.rollback();
      return false;
    }
  }

  private void dropStale(TargetConnection connection, List<String> tables) throws SQLException {
    Pattern named = Pattern.compile(PREFIX + "(\\d{1,18})_\\p{XDigit}+");
    for (String table : tables) {
      Matcher made = named.matcher(table);
      if (made.matches()
          && System.currentTimeMillis() - Long.parseLong(made.group(1)) > STALE_MILLIS) {
        connection.execute("DROP TABLE IF EXISTS " + Sql.name(new TableName(database, table)));
        connection.commit();
      }
    }
  }

  boolean hasLeftovers() {
    return !leftovers.isEmpty();
  }

  /** For the end of a job. Any earlier, the commit that made one might still be in flight. */
  boolean dropLeftovers(TargetConnection connection) throws SQLException {
    for (String table : leftovers) {
      connection.execute("DROP TABLE IF EXISTS " + table);
    }
    connection.commit();
    leftovers.clear();
    return true;
  }
}
