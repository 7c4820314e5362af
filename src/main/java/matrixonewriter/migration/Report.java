package matrixonewriter.migration;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Threads;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.StaleSnapshotException;
import org.jspecify.annotations.Nullable;

/** Runs a command's work on tables, several at once, and tells the user how it goes. */
public final class Report {
  private static final long PROGRESS_SECONDS = 5;
  private static final int NAMED_TABLES = 3;

  private final Consumer<String> out;
  private final UnaryOperator<String> hide;
  private final int parallel;
  private final Map<String, TableResult> results = new ConcurrentHashMap<>();

  /** For each error, the tables that it stopped. */
  private final Map<String, List<String>> problems = new LinkedHashMap<>();

  private final AtomicReference<@Nullable StaleSnapshotException> staleness =
      new AtomicReference<>();
  private final long start = System.nanoTime();

  /** {@code out} takes each line, from any thread. {@code hide} takes secrets out of an error. */
  public Report(Consumer<String> out, UnaryOperator<String> hide, int parallel) {
    this.hide = hide;
    this.out = out;
    this.parallel = parallel;
  }

  void say(String line) {
    out.accept(line);
  }

  void warn(String what, Throwable cause) {
    say(hide.apply(what + ": " + WriterException.describe(cause)));
  }

  synchronized void problem(String table, Throwable failure) {
    problems
        .computeIfAbsent(hide.apply(WriterException.describe(failure)), error -> new ArrayList<>())
        .add(table);
  }

  TableResult of(SourceTable table) {
    return results.computeIfAbsent(table.name, TableResult::new);
  }

  List<SourceTable> open(List<SourceTable> tables) {
    return tables.stream().filter(table -> of(table).isOpen()).collect(toList());
  }

  boolean failed(String table) {
    return results.containsKey(table) && results.get(table).failed;
  }

  /** {@code outcome} is a few words, such as "copied". */
  void done(SourceTable table, String outcome) {
    of(table).outcome = outcome;
    say(table.name + ": " + outcome);
  }

  /** Leaves a table that was done to the next pass. */
  void reopen(SourceTable table) {
    TableResult result = of(table);
    if (!result.failed) {
      result.outcome = null;
      result.instants.clear();
    }
  }

  void fail(TableResult result, Throwable failure) {
    result.failed = true;
    result.outcome = "FAILED";
    problem(result.table, failure);
    say(result.table + ": FAILED");
  }

  void failOpenTables(Throwable failure) {
    new TreeMap<>(results)
        .values().stream().filter(TableResult::isOpen).forEach(result -> fail(result, failure));
  }

  /** A number that rises with whatever a later pass need not do again. */
  long progress() {
    return results.values().stream()
        .mapToLong(result -> result.kept.sum() + (result.isOpen() ? 0 : 1))
        .sum();
  }

  /** Why some table was left open since the last call, or null if none was. */
  @Nullable StaleSnapshotException takeStaleness() {
    return staleness.getAndSet(null);
  }

  /**
   * Does the work for several units at once. Where it fails, so do the unit's open tables, unless a
   * later snapshot may do better.
   */
  <T> void forEach(List<T> units, Function<T, List<SourceTable>> tables, Consumer<T> work) {
    ExecutorService workers =
        Executors.newFixedThreadPool(parallel, each -> Threads.daemon("table", each));
    List<CompletableFuture<?>> started = new ArrayList<>();
    for (T unit : units) {
      List<TableResult> own = tables.apply(unit).stream().map(this::of).collect(toList());
      started.add(CompletableFuture.runAsync(() -> run(own, () -> work.accept(unit)), workers));
    }
    workers.shutdown();
    try {
      while (!workers.awaitTermination(PROGRESS_SECONDS, TimeUnit.SECONDS)) {
        results.values().stream()
            .filter(result -> result.running && result.read.sum() > 0)
            .forEach(result -> say(result.table + ": " + result.read + " rows read so far"));
      }
    } catch (InterruptedException e) {
      throw Threads.interrupted(e);
    }
    // Only an Error, such as a lack of memory, gets this far.
    started.forEach(Threads::await);
  }

  private void run(List<TableResult> own, Runnable work) {
    long begun = System.nanoTime();
    own.forEach(result -> result.running = true);
    try {
      work.run();
    } catch (StaleSnapshotException e) {
      staleness.compareAndSet(null, e);
    } catch (RuntimeException e) {
      own.stream().filter(TableResult::isOpen).forEach(result -> fail(result, e));
    } finally {
      for (TableResult result : own) {
        result.running = false;
        result.seconds += (System.nanoTime() - begun) / 1e9;
      }
    }
  }

  /** Prints the closing table, and gives whether all went well. */
  synchronized boolean finish() {
    if (results.values().stream()
            .filter(result -> !result.failed)
            .flatMap(result -> result.instants.stream())
            .distinct()
            .count()
        > 1) {
      say(
          "Not at one instant: some rows were read at a later instant than others. If the source changed in between, run sync");
    }
    int width = results.keySet().stream().mapToInt(String::length).reduce(5, Math::max);
    String layout = "%-" + width + "s %12s %9s %9s %8s  %s";
    say("");
    say(String.format(layout, "table", "rows read", "deleted", "rejected", "seconds", "result"));
    long[] totals = new long[3];
    for (TableResult each : new TreeMap<>(results).values()) {
      totals[0] += each.read.sum();
      totals[1] += each.deleted;
      totals[2] += each.rejected;
      say(
          String.format(
              layout,
              each.table,
              each.read,
              each.deleted,
              each.rejected,
              tenths(each.seconds),
              each.outcome));
    }
    String seconds = tenths((System.nanoTime() - start) / 1e9);
    String verdict = problems.isEmpty() ? "succeeded" : "FAILED";
    say(String.format(layout, "total", totals[0], totals[1], totals[2], seconds, verdict));
    problems.forEach((error, tables) -> say("error: " + some(tables) + ": " + error));
    return problems.isEmpty();
  }

  private static String some(List<String> tables) {
    int named = Math.min(tables.size(), NAMED_TABLES);
    return String.join(", ", tables.subList(0, named))
        + (named == tables.size() ? "" : " and " + (tables.size() - named) + " more");
  }

  private static String tenths(double seconds) {
    return String.format(Locale.ROOT, "%.1f", seconds);
  }
}
