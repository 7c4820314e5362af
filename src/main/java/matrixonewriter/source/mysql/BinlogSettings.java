package matrixonewriter.source.mysql;

import static java.util.Arrays.asList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Sql;
import matrixonewriter.source.SourceConnection;

/** What a server says of its binlog. */
final class BinlogSettings {
  /** Each variable, where the server has it, with the value that it needs. */
  private static final String[][] NEEDED = {
    {"binlog_format", "ROW"},
    {"binlog_order_commits", "ON"},
    {"binlog_transaction_compression", "OFF"},
    {"log_bin_compress", "OFF"},
    {"binlog_row_value_options", ""}
  };

  private final SourceConnection source;
  private final Map<String, String> variables = new HashMap<>();

  BinlogSettings(SourceConnection source) throws SQLException {
    this.source = source;
    source.query("SHOW GLOBAL VARIABLES").forEach(row -> variables.put(row.get(0), row.get(1)));
  }

  private String get(String variable) {
    return variables.getOrDefault(variable, "");
  }

  boolean isMariadb() {
    return get("version").contains("MariaDB");
  }

  boolean hasGtids() {
    return isMariadb() || get("gtid_mode").equals("ON");
  }

  String server() {
    return isMariadb() ? get("server_id") : get("server_uuid");
  }

  /** The log's last file, its size, the databases that are logged, and those that are not. */
  List<String> status() throws SQLException {
    List<List<String>> rows =
        source.query(
            isMariadb() || get("version").matches("(5|8\\.[01])\\..*")
                ? "SHOW MASTER STATUS"
                : "SHOW BINARY LOG STATUS");
    if (rows.isEmpty()) {
      throw new SQLException("the binlog is off");
    }
    return rows.get(0);
  }

  /** Each with its cure. */
  List<String> obstacles(Set<String> databases) throws SQLException {
    List<String> obstacles = new ArrayList<>();
    if (!get("log_bin").equals("ON")) {
      obstacles.add(
          "the binlog is off; put log_bin and server_id = 1 under [mysqld] in my.cnf and restart the server");
    }
    for (String[] needed : NEEDED) {
      if (!variables.getOrDefault(needed[0], needed[1]).equals(needed[1])) {
        obstacles.add(
            needed[0]
                + " is "
                + get(needed[0])
                + "; run SET GLOBAL "
                + needed[0]
                + " = '"
                + needed[1]
                + "', put that in my.cnf too, and have the application connect anew");
      }
    }
    try {
      if (get("log_bin").equals("ON")) {
        addFilters(databases, obstacles);
      }
    } catch (SQLException e) {
      if (Fault.of(e) != Fault.DENIED) {
        throw e;
      }
      obstacles.add(grant());
    }
    return obstacles;
  }

  String grant() throws SQLException {
    String user = source.values("SELECT CURRENT_USER()").get(0);
    int at = user.lastIndexOf('@');
    return "the user may not read it; run GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO "
        + Sql.literal(user.substring(0, at))
        + "@"
        + Sql.literal(user.substring(at + 1));
  }

  private void addFilters(Set<String> databases, List<String> obstacles) throws SQLException {
    List<String> status = status();
    for (String database : databases) {
      if ((!status.get(2).isEmpty() && !asList(status.get(2).split(",", 0)).contains(database))
          || asList(status.get(3).split(",", 0)).contains(database)) {
        obstacles.add(
            "it leaves out "
                + database
                + "; take binlog_do_db and binlog_ignore_db out of my.cnf and restart the server");
      }
    }
    if (get("log_slave_updates").equals("OFF") && isReplica()) {
      obstacles.add(
          "the server is a replica that does not log what it receives; put log_slave_updates in my.cnf and restart it, or give --from the primary");
    }
  }

  private boolean isReplica() throws SQLException {
    return isMariadb()
        ? source.query("SHOW GLOBAL STATUS LIKE 'Slave_running'").get(0).get(1).equals("ON")
        : !source
            .query(
                get("version").matches("(5|8\\.0)\\..*")
                    ? "SHOW SLAVE STATUS"
                    : "SHOW REPLICA STATUS")
            .isEmpty();
  }
}
