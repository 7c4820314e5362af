package matrixonewriter.job;

import static java.util.Collections.emptyList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import matrixonewriter.config.Publish;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.conflict.ConflictStrategy;
import matrixonewriter.schema.ForeignKey;
import matrixonewriter.schema.Table;
import matrixonewriter.send.Layout;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TableSignature;
import matrixonewriter.server.TargetConnection;

/** The table where one target's rows wait for {@code publish}. */
final class Staging {
  private static final String MARK = "__datax_staging_";

  /** What is left of a name's 64 characters after the mark, the job id and a number. */
  private static final int STEM_LENGTH = 20;

  final Target target;
  final Layout layout;

  /** How rows are written into it. */
  final ConflictStrategy strategy;

  /**
   * Whether the target's strategy is played on its rows, in their order, when they are published.
   */
  final boolean replayed;

  private final TableSignature signature;

  /** Creates the table. {@code siblings} are all the tables that the job publishes. */
  Staging(
      TargetConnection connection,
      Target target,
      TableName name,
      Publish publish,
      Collection<TableName> siblings)
      throws SQLException {
    this.target = target;
    Layout into = target.layout;
    replayed = publish == Publish.APPEND && target.strategy.overwrites();
    // What a version or a delete does depends on the target's rows, so all such rows are kept.
    boolean log = replayed && ConflictStrategy.followsChanges(into);
    strategy = log ? ConflictStrategy.INSERT : target.strategy;
    StagingDefinition definition =
        new StagingDefinition(into, replayed, log, replayed && target.strategy.keepsStoredValues());
    connection.execute(definition.createSql(name));
    connection.commit();
    Catalog.Entry entry = new Catalog(connection, target.server.info()).entry(name);
    signature = entry.signature;
    // A parent that the job publishes too can be judged only once both tables have their rows.
    List<ForeignKey> parents =
        new ArrayList<>(into.table.foreignKeys == null ? emptyList() : into.table.foreignKeys);
    parents.removeIf(key -> siblings.contains(key.parent));
    layout =
        new Layout(
            new Table(
                entry.table.name,
                definition.columns,
                definition.keys,
                parents,
                emptyList(),
                entry.table.features),
            into.table.keys,
            into.mapping,
            target.codecs);
  }

  /** How the names of a table's staging tables begin, whichever job made them. */
  static String prefix(TableName table) {
    return table.name().substring(0, Math.min(table.name().length(), STEM_LENGTH)) + MARK;
  }

  TableSignature signature() {
    return signature;
  }

  /** Gives the number of staged rows, which must be what the tasks wrote. */
  long count(TargetConnection connection, long expected) throws SQLException {
    long staged = connection.queryNumber("SELECT COUNT(*) FROM " + Sql.name(layout.table.name));
    boolean mayBeFewer = strategy.isLeftToServer(layout) && staged > 0;
    if (staged > expected || (staged < expected && !mayBeFewer)) {
      throw new WriterException(
          layout.table.name + " holds " + staged + " rows, but the tasks wrote " + expected);
    }
    return staged;
  }
}
