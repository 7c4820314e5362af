package matrixonewriter.ddl;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TrialTables;
import matrixonewriter.source.Finding;
import org.jspecify.annotations.Nullable;

/** Creates a table with those of its rules that the server both takes and can apply. */
public final class TableCreation {
  /** MatrixOne can add its planner's whole history to a message. */
  private static final int SHOWN_REFUSAL = 100;

  private static final int CHECK_NAME_TAKEN = 3822;

  private final TableDdl ddl;
  private final AlterStep.Transaction transaction;

  public TableCreation(TableDdl ddl, AlterStep.Transaction transaction) {
    this.ddl = ddl;
    this.transaction = transaction;
  }

  public void create() throws SQLException {
    tryExpressions();
    try {
      transaction.run(singletonList(ddl.create()));
    } catch (SQLException e) {
      if (!Fault.isRefusal(e) || ddl.rules.kept().isEmpty()) {
        throw e;
      }
      tryRules();
      // MySQL refuses a check whose name another table has.
      if (e.getErrorCode() == CHECK_NAME_TAKEN) {
        ddl.rules.kept(Finding.Kind.CHECK).forEach(check -> ddl.rules.leaveOut(check, refused(e)));
      }
      transaction.run(singletonList(ddl.create()));
    }
  }

  /** MatrixOne accepts some expressions that then fail every INSERT. */
  public void tryExpressions() throws SQLException {
    if (ddl.rules.hasExpressions()) {
      tryRules();
    }
  }

  /** Where the bare table is refused too, no rule is at fault. */
  private void tryRules() throws SQLException {
    if (refusal(ddl.rules.kept()) != null && refusal(emptyList()) == null) {
      leaveOutRefused(new ArrayList<>(), ddl.rules.kept());
    }
  }

  /** By halves, since a table can have dozens of rules. One rule may need an earlier one. */
  private void leaveOutRefused(List<Rules.Rule> taken, List<Rules.Rule> tried) throws SQLException {
    SQLException refusal = refusal(Stream.concat(taken.stream(), tried.stream()).collect(toList()));
    if (refusal == null) {
      taken.addAll(tried);
    } else if (tried.size() == 1) {
      ddl.rules.leaveOut(tried.get(0), refused(refusal));
    } else {
      leaveOutRefused(taken, tried.subList(0, tried.size() / 2));
      leaveOutRefused(taken, tried.subList(tried.size() / 2, tried.size()));
    }
  }

  /** A finding's detail. */
  public static String refused(Throwable refusal) {
    String said = WriterException.describe(refusal);
    said = said.contains("error in your SQL syntax") ? "it lacks that syntax" : said;
    return "the server refuses it: "
        + (said.length() > SHOWN_REFUSAL ? said.substring(0, SHOWN_REFUSAL) + "..." : said);
  }

  /** Where DDL is transactional, nobody sees the trial table, and no crash leaves it behind. */
  private @Nullable SQLException refusal(List<Rules.Rule> included) throws SQLException {
    TableName trial = TrialTables.newName(ddl.target.database());
    List<String> given = ddl.source.table.columnNames();
    included.stream()
        .filter(rule -> rule.kind.isOfColumn())
        .forEach(rule -> given.remove(rule.name));
    List<String> statements = new ArrayList<>(singletonList(ddl.create(trial, included, true)));
    if (!given.isEmpty()) {
      statements.add(
          "INSERT INTO "
              + Sql.name(trial)
              + " ("
              + Sql.names(given)
              + ") SELECT "
              + Sql.names(given)
              + " FROM "
              + Sql.name(trial));
    }
    String drop = "DROP TABLE IF EXISTS " + Sql.name(trial);
    statements.add(drop);
    try {
      transaction.run(statements);
      return null;
    } catch (SQLException e) {
      if (Fault.of(e) == Fault.TRANSIENT) {
        throw e;
      }
      if (Fault.isRefusal(e)) {
        transaction.run(singletonList(drop));
      }
      return e;
    }
  }
}
