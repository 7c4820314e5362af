package matrixonewriter.migration;

import static java.util.Collections.emptySet;
import static java.util.stream.Collectors.toList;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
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
  final Findings findings = new Findings();

  private final Display display;
  private final UnaryOperator<String> hide;
  private final int parallel;
  private final Map<String, TableResult> results = new ConcurrentHashMap<>();

  /** For each error, the tables that it stopped. */
  private final Map<String, List<String>> problems = new LinkedHashMap<>();

  private final AtomicReference<@Nullable StaleSnapshotException> staleness =
      new AtomicReference<>();
  private final long start = System.nanoTime();

  /** {@code hide} takes secrets out of an error. */
  public Report(Display display, UnaryOperator<String> hide, int parallel) {
    this.hide = hide;
    this.display = display;
    this.parallel = parallel;
  }

  /** For a part of the work that has a summary of its own. */
  public Report sibling() {
    return new Report(display, hide, parallel);
  }

  String describe(Throwable failure) {
    return hide.apply(WriterException.describe(failure));
  }

  void say(String line) {
    display.say(line);
  }

  void warn(String what, Throwable cause) {
    say(hide.apply(what + ": " + WriterException.describe(cause)));
  }

  synchronized void problem(String table, Throwable failure) {
    problems
        .computeIfAbsent(hide.apply(WriterException.describe(failure)), error -> new ArrayList<>())
        .add(table);
  }

  /** Runs work whose failure fails the command, and stops nothing else. */
  void attempt(String subject, Runnable work) {
    try {
      work.run();
    } catch (WriterException e) {
      problem(subject, e);
    }
  }

  TableResult of(SourceTable table) {
    return results.computeIfAbsent(table.name, name -> new TableResult(name, table.estimatedRows));
  }

  /** For a table that the run cannot take up at all. */
  void fail(String table, Throwable failure) {
    TableResult result = results.computeIfAbsent(table, name -> new TableResult(name, 0));
    if (result.isOpen()) {
      fail(result, failure);
    }
  }

  /** The instants at which this run has read the table. */
  Set<Instant> instants(String table) {
    return new HashSet<>(results.containsKey(table) ? results.get(table).instants : emptySet());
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

  boolean isStale() {
    return staleness.get() != null;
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
      while (!workers.awaitTermination(display.refreshMillis(), TimeUnit.MILLISECONDS)) {
        showProgress();
      }
    } catch (InterruptedException e) {
      throw Threads.interrupted(e);
    }
    // Only an Error, such as a lack of memory, gets this far.
    started.forEach(Threads::await);
  }

  /** The total is the catalog's estimate until a table has been counted. */
  private void showProgress() {
    long total = 0;
    long behind = 0;
    for (TableResult result : results.values()) {
      long rows = Math.max(result.expected, result.read.sum());
      total += rows;
      behind += result.isOpen() ? result.read.sum() : rows;
    }
    double done = total == 0 ? 0 : (double) behind / total;
    long left = Math.round(seconds() * (total - behind) / Math.max(1, behind));
    display.progress(
        done,
        String.format(Locale.ROOT, "%,d of %,d rows", behind, total)
            + (behind == 0
                ? ""
                : String.format(Locale.ROOT, ", %d:%02d left", left / 60, left % 60)));
  }

  private double seconds() {
    return (System.nanoTime() - start) / 1e9;
  }

  private void run(List<TableResult> own, Runnable work) {
    long begun = System.nanoTime();

    try {
      work.run();
    } catch (StaleSnapshotException e) {
      staleness.compareAndSet(null, e);
    } catch (RuntimeException e) {
      own.stream().filter(TableResult::isOpen).forEach(result -> fail(result, e));
    } finally {
      for (TableResult result : own) {

        result.seconds += (System.nanoTime() - begun) / 1e9;
      }
    }
  }

  synchronized Summary summary() {
    return new Summary(
        new ArrayList<>(new TreeMap<>(results).values()),
        new LinkedHashMap<>(problems),
        findings,
        seconds());
  }

  /** For --report. {@code failure} is what ended the whole command, if anything did. */
  public Map<String, Object> json(@Nullable Throwable failure) {
    if (failure != null) {
      synchronized (this) {
        problems.putIfAbsent(hide.apply(WriterException.describe(failure)), new ArrayList<>());
      }
    }
    return summary().json();
  }
}
