package matrixonewriter.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Table;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Threads;

/** The keyless tables in which one attempt at a table gathers what it read from the source. */
final class Scratch implements AutoCloseable {
  private final Session session;
  private final String prefix;
  private final long revision;
  private final List<String> created = new CopyOnWriteArrayList<>();
  private final List<CompletableFuture<Loaded>> background = new ArrayList<>();

  Scratch(Session session, String table, long revision) {
    this.session = session;
    this.revision = revision;
    String id = UUID.nameUUIDFromBytes(table.getBytes(UTF_8)).toString().replace("-", "");
    prefix = "datax_sync_" + id.substring(0, 16) + "_";
  }

  static Map<String, String> columnsLike(Table table, List<String> names) {
    Map<String, String> columns = new LinkedHashMap<>();
    names.forEach(name -> columns.put(name, table.column(name).declaredType()));
    return columns;
  }

  /** A scratch table, in SQL, and the rows that were loaded into it. */
  static final class Loaded {
    final String sql;
    final long rows;

    private Loaded(String sql, long rows) {
      this.sql = sql;
      this.rows = rows;
    }

    /** Another node of a cluster may not see the rows yet, and would take them for deleted. */
    void requireVisible(TargetConnection connection) throws SQLException {
      if (Session.count(connection, sql) != rows) {
        throw new SQLException("the rows in " + sql + " are not all visible yet", Fault.TRY_AGAIN);
      }
    }
  }

  Loaded load(Map<String, String> columns, List<String> queries, TableResult result) {
    String name = prefix + revision + "_" + UUID.randomUUID().toString().substring(0, 8);
    StringJoiner create =
        new StringJoiner(", ", "CREATE TABLE IF NOT EXISTS " + session.name(name) + " (", ")");
    columns.forEach((column, type) -> create.add(Sql.name(column) + " " + type));
    created.add(name);
    session.transact(
        "Creating a scratch table", connection -> connection.execute(create.toString()));
    return new Loaded(
        session.name(name), session.load(name, new ArrayList<>(columns.keySet()), queries, result));
  }

  /** Loads on another thread, and leaves the rows out of the report. */
  CompletableFuture<Loaded> loadMeanwhile(Map<String, String> columns, String query) {
    CompletableFuture<Loaded> loaded =
        CompletableFuture.supplyAsync(
            () -> load(columns, singletonList(query), new TableResult(prefix)),
            work -> Threads.daemon("keys", work).start());
    background.add(loaded);
    return loaded;
  }

  static Loaded await(CompletableFuture<Loaded> loaded) {
    try {
      return loaded.join();
    } catch (CompletionException e) {
      throw new WriterException("Reading the source's keys failed", requireNonNull(e.getCause()));
    }
  }

  /**
   * After this attempt's commit, no attempt that started before it can commit. So what such
   * attempts left, killed or not, is dropped too.
   */
  void adoptLeftovers(Set<String> tables) {
    Pattern own = Pattern.compile(prefix + "(\\d{1,18})_\\w{8}");
    for (String name : tables) {
      Matcher parts = own.matcher(name);
      if (parts.matches() && Long.parseLong(parts.group(1)) <= revision) {
        created.add(name);
      }
    }
  }

  @Override
  public void close() {
    background.forEach(loaded -> loaded.handle((rows, failure) -> true).join());
    for (String name : created) {
      session.transact(
          "Dropping " + name,
          connection -> connection.execute("DROP TABLE IF EXISTS " + session.name(name)));
    }
  }
}
