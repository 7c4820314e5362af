package matrixonewriter.migration;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Retry;
import matrixonewriter.server.StopSignal;
import matrixonewriter.server.Threads;
import matrixonewriter.source.KeyRange;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.StaleSnapshotException;
import matrixonewriter.source.TableReader;
import matrixonewriter.write.ProgressStore;
import matrixonewriter.write.RejectFile;
import matrixonewriter.write.Rejection;
import matrixonewriter.write.RowCounts;
import matrixonewriter.write.RowKind;
import matrixonewriter.write.RunId;
import matrixonewriter.write.SinkWriter;
import matrixonewriter.write.TableSink;
import matrixonewriter.write.WriterContext;
import org.jspecify.annotations.Nullable;

/** One attempt at pushing a table's rows into a sink. Any rejected row fails it. */
final class TableLoad implements WriterContext.Listener {
  /** Pushes one writer's rows. */
  interface Feed {
    void into(SinkWriter writer);
  }

  private final CopyRun run;
  private final TableSink sink;
  private final SourceTable source;
  private final TableName table;
  private final TableResult result;
  private final StopSignal stop = new StopSignal();
  private final @Nullable RejectFile rejects;
  private final LongAdder rejected = new LongAdder();
  private final AtomicReference<@Nullable String> firstReason = new AtomicReference<>();
  private volatile BrokenRules.@Nullable Broken broken;
  private volatile RowCounts written = RowCounts.ZERO;

  TableLoad(CopyRun run, SourceTable source, TableSink sink) {
    this.run = run;
    this.sink = sink;
    this.source = source;
    table = run.target.table(source.name);
    result = run.report.of(source);
    Path folder = run.settings.rejectDir;
    rejects = folder == null ? null : new RejectFile(folder.toString(), RunId.next());
  }

  /** Runs a writer for each feed, each with its own store, and returns after their last commits. */
  void run(Map<ProgressStore, Feed> feeds) {
    List<CompletableFuture<Boolean>> writers = new ArrayList<>();
    feeds.forEach((progress, feed) ->
        writers.add(Threads.inBackground("range", () -> write(progress, feed, feeds.size() == 1))));
    try {
      Threads.await(CompletableFuture.allOf(writers.toArray(new CompletableFuture<?>[0])));
    } catch (RuntimeException e) {
      BrokenRules.Broken rule = broken;
      if (e instanceof StaleSnapshotException || rule != null) {
        forgetRejected();
      }
      if (rule != null) {
        throw rule;
      }
      // The first failure says more than the ones that it caused.
      Throwable first = stop.cause();
      if (first instanceof Error) {
        throw (Error) first;
      }
      throw first instanceof RuntimeException ? (RuntimeException) first : e;
    } finally {
      result.rejected = rejected.sum();
      if (rejects != null) {
        rejects.close();
      }
    }
  }

  private boolean write(ProgressStore progress, Feed feed, boolean onlyWriter) {
    Retry retry = new Retry(TargetDatabase.PATIENCE, sink.server.secrets, stop);
    run.ranges.acquireUninterruptibly();
    try (SinkWriter writer =
        new SinkWriter(
            new WriterContext("Loading it", sink, retry, stop, progress, this), onlyWriter)) {
      try {
        feed.into(writer);
      } catch (StaleSnapshotException e) {
        // What has been read is good, and the next pass may go on behind it.
        add(writer.flush());
        throw e;
      }
      add(writer.flush());
      return true;
    } catch (StaleSnapshotException e) {
      throw e;
    } catch (RuntimeException | Error e) {
      stop.raise(e);
      run.target.noteFailure(e);
      throw e;
    } finally {
      run.ranges.release();
    }
  }

  private synchronized void add(RowCounts counts) {
    written = written.plus(counts);
  }

  /** What the writers have committed. */
  RowCounts written() {
    return written;
  }

  /** Reads a range into the writer. */
  Feed feed(TableReader reader, KeyRange range) {
    return writer -> reader.read(range, (values, position) -> store(writer, values, position));
  }

  void store(SinkWriter writer, @Nullable Object[] values, @Nullable Supplier<String> position) {
    result.read.increment();
    writer.write(RowKind.STORE, values, position);
  }

  boolean hasRejected() {
    return rejected.sum() > 0;
  }

  void failIfRejected() {
    if (hasRejected()) {
      throw rejected(source, String.valueOf(firstReason.get()));
    }
  }

  static WriterException rejected(SourceTable source, String firstReason) {
    return new WriterException(
        "rows were rejected, the first because "
            + firstReason
            + (isAboutDate(source, firstReason)
                ? ". Give --bad-dates null or --bad-dates nearest, or mend the source's rows"
                : ". Mend the source's rows or the target's column")
            + ", and run again");
  }

  private static boolean isAboutDate(SourceTable source, String reason) {
    return source.table.columns.stream()
        .anyMatch(column ->
            column.type.isDated()
                && reason
                    .toLowerCase(Locale.ROOT)
                    .startsWith("column " + column.name.toLowerCase(Locale.ROOT) + " ("));
  }

  /** For an attempt that is made again, which will report its rows itself. */
  void forgetRejected() {
    if (rejects != null) {
      rejects.delete();
    }
  }

  @Override
  public void rejected(Rejection rejection) {
    try {
      run.rules.judge(
          source, rejection, !sink.layout.table.name.toString().equalsIgnoreCase(table.toString()));
    } catch (BrokenRules.Broken e) {
      // Finding each further row would take a transaction or more.
      broken = e;
      throw e;
    }
    firstReason.compareAndSet(null, rejection.reason);
    rejected.increment();
    if (rejects != null) {
      rejects.add(table, sink.layout.mapping.listed, rejection);
    }
  }

  @Override
  public void rounded(String column, long values) {
    throw new IllegalStateException("an exact copy rounded column " + column);
  }

  /** The next run learns from the store whether the commit landed. */
  @Override
  public void inDoubt(String records) {}
}
