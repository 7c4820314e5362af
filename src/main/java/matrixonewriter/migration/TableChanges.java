package matrixonewriter.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.commit.StagedTable;
import matrixonewriter.config.Publish;
import matrixonewriter.config.WriteMode;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.source.RowValues;
import matrixonewriter.source.Selection;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.TableReader;
import matrixonewriter.write.ProgressStore;
import matrixonewriter.write.SinkRuntime;
import org.jspecify.annotations.Nullable;

/** What must change for one table to equal its source. It waits in a staging table. */
final class TableChanges implements AutoCloseable {
  /** How the names of all staging tables begin. */
  static final String STAGING = "datax_sync_";

  /** Of the heap, the comparisons of keys may take this part between them. */
  private static final int HEAP_SHARE = 3;

  final SourceTable source;
  final @Nullable Cursor cursor;

  private final CopyRun run;
  private final TargetDatabase target;
  private final Sync.Options options;
  private final TableReader reader;
  private final String stagingPrefix;
  private final List<String> toDrop = new ArrayList<>();
  private @Nullable StagedTable staged;
  private long sourceRows;
  private long storedRows;
  private String outcome = "reloaded";

  TableChanges(CopyRun run, SourceTable source, Sync.Options options) {
    this.run = run;
    this.source = source;
    this.options = options;
    target = run.target;
    reader = new TableReader(run.snapshot(), source);
    cursor = options.cursor(run.plan().names, source);
    stagingPrefix = stagingPrefix(source.name);
  }

  static String stagingPrefix(String table) {
    String digest = UUID.nameUUIDFromBytes(table.getBytes(UTF_8)).toString().replace("-", "");
    return STAGING + digest.substring(0, 16) + "_";
  }

  /** Reads only the changed rows where that is enough. */
  void stage() {
    Checkpoints.Checkpoint whole = run.plan().wholeCopy(source.name);
    run.changes.prepare(source);
    sourceRows = reader.count(TableReader.ALL);
    run.report.of(source).expected = sourceRows;
    storedRows = target.count(source.name);
    if (sourceRows == 0 && storedRows > 0 && !options.allowEmpty) {
      throw new WriterException(
          "the source's table is empty; to delete the target's "
              + storedRows
              + " rows, pass --allow-empty");
    }
    if (cursor == null
        || whole == null
        || sourceRows == 0
        || !hasSameKey()
        || !stageSince(cursor, whole)) {
      stageAll();
    }
  }

  private long revision() {
    return run.plan().revision(source.name);
  }

  private boolean hasSameKey() {
    Set<String> key =
        source.table.rowKey().stream()
            .map(column -> column.name.toLowerCase(Locale.ROOT))
            .collect(toSet());
    return run.plan().stored(source.name).table.keys.stream()
        .anyMatch(index ->
            Collections.max(index.prefixes) == 0
                && index.columns.stream()
                    .map(column -> column.toLowerCase(Locale.ROOT))
                    .collect(toSet())
                    .equals(key));
  }

  /** Gives false if the table must be read whole after all. */
  private boolean stageSince(Cursor by, Checkpoints.Checkpoint whole) {
    // After migrate, which knows no cursor, the copied rows themselves give the value.
    String last =
        whole.cursorColumn.equals(by.column.name)
            ? whole.cursorValue
            : target.read(
                "Reading the cursor",
                connection ->
                    connection.atLength(
                        patient -> by.greatest(patient, target.name(source.name), whole.readAt)));
    // A zero date has no time before it.
    if (last.isEmpty() || last.startsWith("0000-") || storedRows == 0) {
      return false;
    }
    String changed = by.since(run.snapshot().source.engine.sql(), last, options.overlap);
    long changedRows = reader.count(changed);
    KeyComparison keys =
        new KeyComparison(run, source, run.plan().stored(source.name).table, by, changed);
    if (!keys.run(
        sourceRows,
        changedRows,
        storedRows,
        Runtime.getRuntime().maxMemory() / HEAP_SHARE / run.settings.parallel)) {
      outcome = "reloaded: too many rows differ";
      return false;
    }
    TableLoad load = createStaging(WriteMode.REPLACE);
    load(
        load,
        WriteMode.REPLACE,
        singletonList(writer -> {
          keys.pushDeletes(writer);
          Selection selection = new Selection();
          RowValues values = reader.selectValues(selection);
          reader.requireWhole(
              changedRows,
              reader.scan(selection, changed, row -> load.store(writer, values.of(row), null)));
          keys.readMissed(row -> load.store(writer, row, null));
        }));
    outcome =
        "updated from "
            + by.column.name
            + " "
            + last
            + (keys.missedRows() == 0
                ? ""
                : ", and " + keys.missedRows() + " rows below the cursor");
    return true;
  }

  private void stageAll() {
    TableLoad load = createStaging(WriteMode.INSERT);
    load(
        load,
        WriteMode.INSERT,
        reader.split(sourceRows, run.snapshot().connections).stream()
            .map(range -> load.feed(reader, range))
            .collect(toList()));
    reader.requireWhole(sourceRows, load.written().written);
  }

  private TableLoad createStaging(WriteMode mode) {
    staged = newStaging(mode, emptyList());
    return new TableLoad(run, source, staged.sink);
  }

  /** Changes are applied by REPLACE, and a whole table by INSERT. */
  private StagedTable newStaging(WriteMode mode, List<String> moreColumns) {
    String name = stagingPrefix + revision() + "_" + UUID.randomUUID().toString().substring(0, 8);
    toDrop.add(name);
    return new StagedTable(
        target.server(),
        target.retry,
        SinkRuntime.ofThisJvm(),
        run.plan().forCopy(source, mode, moreColumns),
        mode == WriteMode.REPLACE ? Publish.APPEND : Publish.OVERWRITE,
        target.table(name),
        emptyList());
  }

  private void load(TableLoad load, WriteMode mode, List<TableLoad.Feed> feeds) {
    Map<ProgressStore, TableLoad.Feed> stores = new LinkedHashMap<>();
    feeds.forEach(
        feed -> stores.put(target.progress.ofStaging(toDrop.get(0), stores.size()), feed));
    load.run(stores);
    load.failIfRejected();
    KeptColumns kept = new KeptColumns(run, source);
    if (kept.carried().isEmpty()) {
      kept.archive();
    } else {
      StagedTable wider = newStaging(mode, kept.carried());
      kept.carry(staged(), wider);
      staged = wider;
    }
    staged().addWritten(load.written());
  }

  StagedTable staged() {
    return requireNonNull(staged);
  }

  /** See {@link SchemaPlan#lock}. */
  boolean lock(TargetConnection connection) throws SQLException {
    return run.plan().lock(connection, source.name);
  }

  long sourceRows() {
    return sourceRows;
  }

  /**
   * Runs after the commit. {@code deleted} is the number of rows that were deleted by their keys.
   */
  void report(long deleted) {
    TableResult result = run.report.of(source);
    result.deleted = Math.max(deleted, storedRows - sourceRows);
    result.instants.add(run.snapshot().takenAt());
    run.report.done(source, outcome);
  }

  /**
   * Once a table has changed, no attempt that started before can commit. So what such attempts
   * left, killed or not, is dropped too.
   */
  @Override
  public void close() {
    TableResult result = run.report.of(source);
    Pattern own = Pattern.compile(stagingPrefix + "(\\d{1,18})_\\w{8}");
    for (String name :
        result.isOpen() || result.failed
            ? Collections.<String>emptySet()
            : run.plan().stored.names()) {
      Matcher parts = own.matcher(name);
      if (parts.matches() && Long.parseLong(parts.group(1)) <= revision()) {
        toDrop.add(name);
      }
    }
    for (String name : toDrop) {
      target.transact(
          "Dropping " + name,
          connection -> {
            target.progress.forget(connection, name);
            return connection.execute("DROP TABLE IF EXISTS " + target.name(name));
          });
    }
  }
}
