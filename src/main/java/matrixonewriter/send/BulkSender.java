package matrixonewriter.send;

import static java.util.Collections.emptyList;

import java.sql.SQLException;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import matrixonewriter.config.TableName;
import matrixonewriter.server.Link;
import matrixonewriter.server.Sql;
import matrixonewriter.value.Binding;
import org.jspecify.annotations.Nullable;

/**
 * Sends rows by LOAD DATA LOCAL from memory: new ones into the table, and the others by way of a
 * scratch table.
 */
public final class BulkSender implements Sender {
  /** For fewer rows, making a scratch table costs more than it saves. */
  private static final int MIN_SCRATCH_ROWS = 32;

  private final Layout layout;

  private final StatementSender statements;
  private final Set<Action.Kind> throughScratch;
  private final WriteSql sql;

  public BulkSender(Layout layout, StatementSender statements, Set<Action.Kind> throughScratch) {
    this.layout = layout;
    this.statements = statements;
    this.throughScratch = throughScratch;

    sql = new WriteSql(layout, layout.table);
  }

  @Override
  public void send(Link link, Rows rows, Action action) throws SQLException {
    if (rows.isLoadable() && action.kind == Action.Kind.INSERT) {
      load(link, layout.table, layout.allFields(), rows, action.rows);
    } else if (rows.isLoadable()
        && throughScratch.contains(action.kind)
        && action.rows.length >= MIN_SCRATCH_ROWS) {
      sendThroughScratch(link, rows, action);
    } else {
      statements.send(link, rows, action);
    }
  }

  /**
   * MatrixOne cannot load a temporary table, but its DDL is transactional. So on either server
   * nobody else sees the scratch table, and no crash leaves it behind.
   */
  public void sendThroughScratch(Link link, Rows rows, Action action) throws SQLException {
    TableName scratch =
        layout.table.sibling(
            "datax_scratch_" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    String table = layout.matrixOne ? " TABLE " : " TEMPORARY TABLE ";
    int[] fields = action.kind == Action.Kind.DELETE ? action.key().fields : layout.allFields();
    link.execute("CREATE" + table + sql.emptyCopy(scratch, fields, emptyList()));
    if (action.kind == Action.Kind.DELETE) {
      load(
          link,
          scratch,
          fields,
          rows.project(action.rows, fields),
          IntStream.range(0, action.rows.length).toArray());
    } else {
      load(link, scratch, fields, rows, action.rows);
    }
    link.execute(sql.from(scratch, action, "1 = 1"));
    link.execute("DROP" + table + Sql.name(scratch));
  }

  private void load(Link link, TableName table, int[] fields, Rows rows, int[] chosen)
      throws SQLException {
    StringJoiner columns = new StringJoiner(", ", " (", ")");
    StringJoiner conversions = new StringJoiner(", ", " SET ", "").setEmptyValue("");
    for (int index : fields) {
      Field field = layout.fields.get(index);
      String variable = "@field" + index;
      String conversion = layout.matrixOne ? null : conversionOnMysql(field, variable);
      columns.add(conversion == null ? Sql.name(field.column.name) : variable);
      if (conversion != null) {
        conversions.add(Sql.name(field.column.name) + " = " + conversion);
      }
    }
    LoadStream data = new LoadStream(rows, chosen);
    String text =
        "LOAD DATA LOCAL INFILE 'rows' INTO TABLE "
            + Sql.name(table)
            + " "
            + data.format()
            + columns
            + conversions;
    long loaded = link.load(text, data);
    if (loaded != chosen.length) {
      throw new SQLException(
          "the server loaded " + loaded + " rows where " + chosen.length + " were sent");
    }
  }

  /**
   * MySQL would take an ENUM's position for a label, and store text unconverted in another
   * character set.
   */
  private static @Nullable String conversionOnMysql(Field field, String variable) {
    if (!field.column.labels.isEmpty() && field.codec.binding == Binding.NUMBER) {
      return "CAST(" + variable + " AS UNSIGNED)";
    }
    return field.column.kind.equals("json") || !field.column.utf8
        ? "CONVERT(" + variable + " USING utf8mb4)"
        : null;
  }

  @Override
  public void touch(Link link) throws SQLException {
    load(link, layout.table, layout.allFields(), new Rows(layout.fields.size()), new int[0]);
  }
}
