package matrixonewriter.server;

import java.sql.SQLException;
import java.util.function.Supplier;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import org.jspecify.annotations.Nullable;

/** Proves a privilege before a job needs it, and names the GRANT that cures its lack. */
public final class Privileges {
  /** A statement that changes nothing, or that is undone. */
  public interface Trial {
    void run(TargetConnection connection) throws SQLException;
  }

  private final Server server;
  private final Retry retry;

  public Privileges(Server server, Retry retry) {
    this.server = server;
    this.retry = retry;
  }

  /** The error that the trial meets, or null. */
  public @Nullable SQLException failureOf(String what, Trial trial) {
    try {
      retry.attempt(
          what,
          () ->
              server.withRollback(connection -> {
                trial.run(connection);
                return true;
              }));
      return null;
    } catch (SQLException e) {
      return e;
    }
  }

  /** {@code purpose} is what needs the privileges, such as "writeMode update". */
  public void require(String purpose, String privileges, TableName table, Trial trial) {
    SQLException failure = failureOf("Checking " + table + " for " + purpose, trial);
    if (failure != null) {
      throw explain(purpose, failure, () -> grantOnTable(privileges, table));
    }
  }

  /** Only the server's word that it is one makes a failure a matter of privileges. */
  public WriterException explain(String purpose, SQLException failure, Supplier<String> grant) {
    return Fault.of(failure) == Fault.DENIED
        ? new WriterException(
            "this user cannot use "
                + purpose
                + " until an administrator runs "
                + grant.get()
                + ". The server said",
            failure)
        : new WriterException("the check for " + purpose + " failed", failure);
  }

  /**
   * Lets the user join a table that it has just made with others. Before MatrixOne 4, owning it is
   * not enough for that.
   */
  public void requireOnOwnTable(String purpose, TableName table, Trial trial) {
    String what = "Checking " + table + " for " + purpose;
    SQLException failure = failureOf(what, trial);
    if (failure != null && Fault.of(failure) == Fault.DENIED) {
      String grant = grantOnTable("SELECT, DELETE", table);
      try {
        server.borrowForScript(connection -> connection.execute(grant));
        failure = failureOf(what, trial);
      } catch (SQLException e) {
        failure.addSuppressed(e);
      }
    }
    if (failure != null) {
      throw explain(purpose, failure, () -> grantOnAllTables("SELECT, INSERT, DELETE", table));
    }
  }

  public String grantOnTable(String privileges, TableName table) {
    return "GRANT " + privileges + " ON TABLE " + Sql.name(table) + " TO " + grantee();
  }

  /** For creating and dropping tables beside {@code table}. */
  public String grantToCreate(TableName table) {
    String database = Sql.name(table.database());
    return server.dialect().has(Trait.GRANTS_TO_ROLES)
        ? "GRANT CREATE TABLE, DROP TABLE ON DATABASE " + database + " TO " + grantee()
        : "GRANT CREATE, DROP ON " + database + ".* TO " + grantee();
  }

  /** For SHOW CREATE TABLE on MatrixOne. */
  public String grantToReadDefinitions(TableName table) {
    return "GRANT SHOW TABLES ON DATABASE " + Sql.name(table.database()) + " TO " + grantee();
  }

  /** For using the tables that a job creates beside {@code table}. */
  private String grantOnAllTables(String privileges, TableName table) {
    return "GRANT " + privileges + " ON TABLE " + Sql.name(table.database()) + ".* TO " + grantee();
  }

  /** For a scratch table beside {@code table}. */
  public String grantForScratch(TableName table) {
    return server.dialect().has(Trait.TRANSACTIONAL_DDL)
        ? grantToCreate(table) + "; " + grantOnAllTables("SELECT, INSERT, UPDATE, DELETE", table)
        : "GRANT CREATE TEMPORARY TABLES ON " + Sql.name(table.database()) + ".* TO " + grantee();
  }

  private String grantee() {
    boolean role = server.dialect().has(Trait.GRANTS_TO_ROLES);
    String name =
        retry.run(
            "Reading the user's name",
            () ->
                server.withRollback(connection ->
                    connection
                        .queryRow(role ? "SELECT current_role_name()" : "SELECT CURRENT_USER()")
                        .get(0)));
    int at = name.lastIndexOf('@');
    return role || at < 0
        ? Sql.name(name)
        : Sql.name(name.substring(0, at)) + "@" + Sql.name(name.substring(at + 1));
  }
}
