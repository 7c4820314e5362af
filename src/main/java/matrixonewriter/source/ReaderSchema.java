package matrixonewriter.source;

import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import matrixonewriter.config.Destination;
import matrixonewriter.config.JdbcUrl;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Dialect;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.Table;
import matrixonewriter.server.TableColumn;
import matrixonewriter.server.Threads;
import matrixonewriter.server.Trait;
import matrixonewriter.write.Source;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the writer can learn about the records to come, from the reader's name and parameters. */
public final class ReaderSchema {
  private static final Logger LOG = LoggerFactory.getLogger(ReaderSchema.class);
  private static final long PATIENCE_SECONDS = 5;

  private final String name;
  private final WriterConfig config;
  private final TextFileReader files;
  private final @Nullable JdbcReader jdbc;
  private volatile RecordShape shape = RecordShape.UNKNOWN;
  private volatile boolean losesRanges;
  private @Nullable SourceTable described;

  /** Touches nothing yet. */
  public ReaderSchema(String name, Map<?, ?> parameter, WriterConfig config) {
    this.name = name;
    this.config = config;
    files = new TextFileReader(name, parameter);
    jdbc = JdbcReader.of(name, parameter);
  }

  /** Whether records are lines of a file, which may be ragged or start with a byte order mark. */
  public boolean readsFiles() {
    return name.matches("(txtfile|ftp|oss|hdfs)reader");
  }

  /** Runs before anything is changed. It may refuse the job, or warn of what the reader loses. */
  public void check() {
    if (jdbc != null) {
      shape = askBriefly(jdbc);
      shape.warnOfLosses();
    }
    if (losesRanges) {
      throw new WriterException(
          "the reader's splitPk would lose rows: it reads ranges such as 1 <= id AND id < 101, and"
              + " this MatrixOne answers them with only some of their rows. Remove splitPk, or give"
              + " querySql a list of ranges written as id >= 1 AND id < 101");
    }
    if (config.createTable) {
      describe();
    }
  }

  /** The job can run without an answer, so it does not wait long for one. */
  private RecordShape askBriefly(JdbcReader reader) {
    FutureTask<RecordShape> answer = new FutureTask<>(() -> ask(reader));
    Threads.daemon("source", answer).start();
    try {
      return answer.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      LOG.warn(
          "The source could not be asked for its columns, so [\"*\"] goes by position and times are"
              + " stored as the reader shows them: {}",
          e.getCause() == null
              ? "no answer within " + PATIENCE_SECONDS + " s"
              : TargetLogin.secret(reader.password()).describe(e.getCause()));
      return RecordShape.UNKNOWN;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WriterException("interrupted");
    }
  }

  private RecordShape ask(JdbcReader reader) throws SQLException {
    try (SourceDatabase source = reader.open()) {
      losesRanges =
          source.engine == Engine.MYSQL
              && reader.splitsByKey()
              && Dialect.of(source.values("SELECT version()").get(0))
                  .has(Trait.MIRRORED_RANGE_LOSES_ROWS);
      return RecordShape.ask(reader, source);
    }
  }

  /** The table that createTable makes of the reader's records. */
  private SourceTable describe() {
    if (described == null) {
      SourceTable read = jdbc != null ? describe(jdbc) : describeFiles();
      described = config.columns.isEmpty() ? read : read.renamed(config.columns);
    }
    return described;
  }

  private static SourceTable describe(JdbcReader reader) {
    try (SourceDatabase source = reader.open()) {
      return NumberWidths.measure(source, reader.describe(source));
    } catch (SQLException | WriterException e) {
      throw new WriterException(
          "createTable could not ask the source for its columns: "
              + TargetLogin.secret(reader.password()).describe(e));
    }
  }

  private SourceTable describeFiles() {
    if (!readsFiles()) {
      throw new WriterException(
          "createTable needs a JDBC or a file reader: "
              + name
              + " does not tell its columns' names and types. Create the table in preSql");
    }
    return files.describe(config.columns);
  }

  /**
   * With createTable, creates each table whose database is missing, since the job could not log in
   * to that. Returns whether there was such a table.
   */
  public boolean createMissingDatabases(boolean dryRun) {
    boolean missing = false;
    Set<JdbcUrl> present = new HashSet<>();
    for (Destination table : config.destinations) {
      if (config.createTable && !present.contains(table.url)) {
        Retry retry = TargetLogin.briefRetry(config);
        try (Server server = TargetLogin.connectOutsideDatabase(config, table.url)) {
          String database = table.table.database();
          if (server.withRollback(link -> TargetLogin.databaseDdl(link, database)).isEmpty()) {
            present.add(table.url);
          } else {
            missing = true;
            createOrExtend(server, retry, table, dryRun);
          }
        } catch (SQLException | WriterException e) {
          throw config.secrets.clean(e);
        }
      }
    }
    return missing;
  }

  /** Runs before the table is checked, if the job sets createTable. */
  public void createOrExtend(Server server, Retry retry, Destination table, boolean dryRun) {
    TableCreator.run(server, retry, table.table, describe(), dryRun);
  }

  /** The target's columns that {@code ["*"]} stands for, in the order of the reader's values. */
  public List<String> wildcardColumns(Table target) {
    List<SourceColumn> read = config.createTable ? describe().columns : shape.columns;
    List<String> matched =
        Wildcard.match(
            read.stream().map(column -> column.name).collect(toList()), target.columnNames());
    if (!matched.equals(target.columnNames())) {
      LOG.info("Matching [\"*\"] by name: {}", String.join(", ", matched));
    }
    return matched;
  }

  /** One task's records, corrected for the columns that their values go to. */
  public Source adapt(Source records, Destination table, List<TableColumn> columns) {
    return readsFiles()
        ? files.withoutByteOrderMark(records)
        : shape.keepingInstants(records, columns);
  }
}
