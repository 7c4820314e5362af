package matrixonewriter.source.postgres;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import matrixonewriter.source.SourceConnection;
import matrixonewriter.source.SourceTable;

/** What a server must allow for its log to be followed. */
final class WalSettings {
  private WalSettings() {}

  /** Each with its cure. */
  static List<String> obstacles(SourceConnection source, List<SourceTable> tables)
      throws SQLException {
    List<String> obstacles = new ArrayList<>();
    List<String> row =
        source
            .query(
                "SELECT current_setting('wal_level'), pg_is_in_recovery()::text, quote_ident(rolname), (rolsuper OR rolreplication"
                    + " OR EXISTS (SELECT FROM pg_roles g WHERE g.rolname = 'rds_replication' AND pg_has_role(g.oid, 'member')))::text"
                    + " FROM pg_roles WHERE rolname = current_user")
            .get(0);
    if (!row.get(0).equals("logical")) {
      obstacles.add(
          "wal_level is "
              + row.get(0)
              + "; run ALTER SYSTEM SET wal_level = logical and restart the server");
    }
    if (row.get(1).equals("true")) {
      obstacles.add("the server is a standby; give --from the primary");
    }
    if (!row.get(3).equals("true")) {
      obstacles.add("the user may not read it; run ALTER ROLE " + row.get(2) + " REPLICATION");
    }
    PostgresRelations.forEach(
        source,
        tables,
        table -> table.table.name,
        (table, relation) -> {
          if (!relation.isLogged) {
            obstacles.add(
                relation.quotedName
                    + " is not in it; run ALTER TABLE "
                    + relation.quotedName
                    + " SET LOGGED or give --exclude "
                    + table.name);
          }
        });
    return obstacles;
  }
}
