package matrixonewriter.reader;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import matrixonewriter.config.Destination;
import matrixonewriter.config.JdbcUrl;
import matrixonewriter.config.Secrets;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.Table;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Dialect;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.StopSignal;
import matrixonewriter.server.Trait;
import matrixonewriter.source.SourceTable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the writer can learn about the records to come, from the reader's name and parameters. */
public final class ReaderSchema {
  private static final Logger LOG = LoggerFactory.getLogger(ReaderSchema.class);

  /** For faults that pass. A source that is slow is awaited, as the reader would await it. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final String name;
  private final WriterConfig config;
  private final TextFileReader files;
  private final List<JdbcReader> jdbc;
  private final List<RecordShape> shapes = new CopyOnWriteArrayList<>();
  private boolean checked;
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
    if (checked) {
      return;
    }
    checked = true;
    jdbc.forEach(this::ask);
    Header.requireOneOrder(
        shapes.stream()
            .filter(shape -> shape.followsTable)
            .map(shape -> shape.header)
            .collect(toList()));
    shapes.stream()
        .flatMap(RecordShape::warnings)
        .distinct()
        .forEach(warning -> LOG.warn("{}", warning));
    if (readsFiles() && !config.columns.isEmpty()) {
      files.inspect(config.columns);
    }
    if (config.createTable) {
      shapes.forEach(RecordShape::requireExactInstants);
      describe();
    }
  }

  private void ask(JdbcReader reader) {
    String obstacle =
        !reader.hasDriver()
            ? name + " has no JDBC driver that the writer can use"
            : reader.queries().stream().anyMatch(ReaderQuery::callsProcedure)
                ? "querySql is not a SELECT"
                : null;
    if (obstacle == null) {
      LOG.info("Asking the source about the reader's columns and values");
      shapes.addAll(
          query(
              reader,
              "Asking the source for its columns",
              source -> {
                requireWholeRanges(reader, source);
                return RecordShape.ask(reader, source);
              }));
    } else if (config.columns.isEmpty()) {
      throw new WriterException(
          "column [\"*\"] goes by the source's names, but "
              + obstacle
              + "; list the columns in the order of the reader's values");
    } else {
      LOG.info("Values are stored as the reader sends them, since {}", obstacle);
    }
  }

  private static void requireWholeRanges(JdbcReader reader, ReaderConnection source)
      throws SQLException {
    if (source.driver == ReaderDriver.MYSQL
        && reader.splitsByKey()
        && Dialect.of(source.asSource().values("SELECT version()").get(0))
            .has(Trait.MIRRORED_RANGE_LOSES_ROWS)) {
      throw new WriterException(
          "the reader's splitPk would lose rows: it reads ranges such as 1 <= id AND id < 101, and"
              + " this MatrixOne answers them with only some of their rows. Remove splitPk, or give"
              + " querySql a list of ranges written as id >= 1 AND id < 101");
    }
  }

  private interface Question<T> {
    T to(ReaderConnection source) throws SQLException;
  }

  private static <T> T query(JdbcReader reader, String what, Question<T> question) {
    Secrets secrets = Secrets.of(reader.password());
    try {
      return new Retry(PATIENCE, secrets, new StopSignal())
          .run(
              what,
              () -> {
                try (ReaderConnection source = reader.open()) {
                  return question.to(source);
                }
              });
    } catch (WriterException e) {
      throw secrets.clean(e);
    }
  }

  /** The table that createTable makes of the reader's records. */
  private SourceTable describe() {
    if (described == null) {
      SourceTable read = jdbc.isEmpty() ? describeFiles() : describe(jdbc.get(0));
      described = config.columns.isEmpty() ? read : read.renamed(config.columns);
    }
    return described;
  }

  private static SourceTable describe(JdbcReader reader) {
    return query(reader, "Describing the source for createTable", reader::describe);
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
        check();
        Retry retry = new Retry(PATIENCE, config.secrets, new StopSignal());
        try (Server server = Server.connect(config.login(table).outsideDatabase())) {
          String database = table.table.database();
          if (server.withRollback(
              connection -> new Catalog(connection, server.info()).hasDatabase(database))) {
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
    List<Header> headers = shapes.stream().map(shape -> shape.header).collect(toList());
    if (config.createTable) {
      // The first of them named the columns, and a cast's label is not its column's name.
      Header.requireOneOrder(headers);
      headers = singletonList(new Header("the source", describe().table.columnNames()));
    } else if (readsFiles()) {
      headers = files.inspect(target.columnNames());
    }
    List<String> matched = Wildcard.match(headers, target);
    if (!matched.equals(target.columnNames())) {
      LOG.info("Matching [\"*\"] by name: {}", String.join(", ", matched));
    }
    return matched;
  }

  /** Runs before the first row, once it is known which columns the values go to. */
  public void checkInto(List<Column> columns) {
    shapes.forEach(shape -> shape.requireExactInstants(columns, shapes.get(0)));
  }

  /** One task's records, corrected for the columns that their values go to. */
  public Records adapt(Records records, List<Column> columns) {
    if (readsFiles()) {
      return files.clean(records, columns.size());
    }
    return shapes.isEmpty() ? records : shapes.get(0).keepingInstants(records, columns);
  }
}
