package matrixonewriter.server;

import static java.util.Arrays.asList;

import java.io.Serializable;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** What a server is, and how a session on it is set, once the job's {@code session} has run. */
public final class ServerInfo implements Serializable {
  private static final long serialVersionUID = 1L;

  public final String version;
  public final Dialect dialect;
  public final int maxPacketBytes;
  public final boolean checksForeignKeys;
  final List<String> sqlModes;
  final boolean foldsTableNames;

  /** An offset or a zone's name. */
  final String zone;

  static ServerInfo read(TargetConnection connection) throws SQLException {
    return new ServerInfo(
        connection.queryRow(
            "SELECT version(), @@max_allowed_packet, @@foreign_key_checks, @@sql_mode, @@lower_case_table_names, @@time_zone, @@system_time_zone"));
  }

  ServerInfo(List<String> row) {
    version = row.get(0);
    dialect = Dialect.of(version);
    maxPacketBytes = Integer.parseInt(row.get(1));
    checksForeignKeys = !row.get(2).matches("(?i)0|off|false");
    sqlModes = asList(row.get(3).toUpperCase(Locale.ROOT).split(",", -1));
    foldsTableNames = row.get(4).equals("1");
    zone = row.get(5).equalsIgnoreCase("SYSTEM") ? row.get(6) : row.get(5);
  }

  /** Whether 0, like NULL, asks an AUTO_INCREMENT column for its next value. */
  public boolean generatesOnZero() {
    return !sqlModes.contains("NO_AUTO_VALUE_ON_ZERO");
  }
}
