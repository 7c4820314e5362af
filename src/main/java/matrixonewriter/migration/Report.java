package matrixonewriter.migration;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Threads;
import matrixonewriter.source.SourceTable;

/** Runs a command's work on tables, several at once, and tells the user how it goes. */
public final class Report {
  private static final long PROGRESS_SECONDS = 5;

  private final Consumer<String> out;
  private final UnaryOperator<String> hide;
  private final int parallel;
  private final Map<String, TableResult> results = new ConcurrentHashMap<>();
  private final List<String> problems = new CopyOnWriteArrayList<>();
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

  void problem(String line) {
    problems.add(hide.apply(line));
  }

  boolean failed(String table) {
    return results.containsKey(table) && results.get(table).failed;
  }

  /** Does {@code work}, which gives an outcome such as "copied", for each table. */
  void forEach(List<SourceTable> tables, BiFunction<SourceTable, TableResult, String> work) {
    ExecutorService workers =
        Executors.newFixedThreadPool(parallel, each -> Threads.daemon("table", each));
    List<TableResult> started = new ArrayList<>();
    for (SourceTable table : tables) {
      TableResult result = results.computeIfAbsent(table.name, TableResult::new);
      started.add(result);
      workers.execute(() -> run(result, () -> work.apply(table, result)));
    }
    workers.shutdown();
    try {
      while (!workers.awaitTermination(PROGRESS_SECONDS, TimeUnit.SECONDS)) {
        started.stream()
            .filter(result -> result.running)
            .forEach(result -> say(result.table + ": " + result.read + " rows read so far"));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WriterException("interrupted");
    }
  }

  private void run(TableResult result, Supplier<String> work) {
    long begun = System.nanoTime();
    result.running = true;
    try {
      result.outcome = work.get();
    } catch (RuntimeException | Error e) {
      result.failed = true;
      result.outcome = "FAILED";
      problem(result.table + ": " + WriterException.describe(e));
    }
    result.running = false;
    result.seconds += (System.nanoTime() - begun) / 1e9;
    say(result.table + ": " + result.outcome);
  }

  /** Prints the closing table, and gives whether all went well. */
  boolean finish() {
    int width = results.keySet().stream().mapToInt(String::length).reduce(5, Math::max);
    String layout = "%-" + width + "s %12s %9s %9s %8s  %s";
    say("");
    say(String.format(layout, "table", "rows read", "deleted", "rejected", "seconds", "result"));
    long[] totals = new long[3];
    for (TableResult each : new TreeMap<>(results).values()) {
      totals[0] += each.read.sum();
      totals[1] += each.deleted;
      totals[2] += each.rejected.sum();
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
    problems.forEach(problem -> say("error: " + problem));
    return problems.isEmpty();
  }

  private static String tenths(double seconds) {
    return String.format(Locale.ROOT, "%.1f", seconds);
  }
}
