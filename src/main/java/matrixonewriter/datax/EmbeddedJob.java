package matrixonewriter.datax;

import static java.util.Collections.emptyMap;
import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;

import com.alibaba.datax.common.element.Record;
import com.alibaba.datax.common.plugin.TaskPluginCollector;
import com.alibaba.datax.common.spi.Reader;
import com.alibaba.datax.common.util.Configuration;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.config.WriterException;
import matrixonewriter.job.LoadJob;
import matrixonewriter.reader.DataxHome;
import matrixonewriter.reader.ReaderSchema;
import matrixonewriter.reader.SourceLogin;
import matrixonewriter.server.Threads;
import matrixonewriter.source.Engine;
import matrixonewriter.write.Rejection;
import org.jspecify.annotations.Nullable;

/**
 * Runs DataX's JDBC reader and this writer in the current process. DataX's own engine keeps a job's
 * state in statics, so it can run only one job at a time.
 */
public final class EmbeddedJob {
  private static final int POSTGRES_FETCH_ROWS = 1000;

  private EmbeddedJob() {}

  /** Loads the rows of all {@code queries}, which start together. {@code read} counts the rows. */
  public static void run(
      SourceLogin source,
      List<String> queries,
      WriterConfig config,
      LongAdder read,
      Consumer<Rejection> rejections) {
    ReaderSchema schema = new ReaderSchema(source.reader, emptyMap(), config);
    LoadJob job = new LoadJob(config, schema, CommonColumn.dateFormats());
    List<RecordPipe> pipes = new ArrayList<>();
    try {
      job.prepare();
      job.split(queries.size());
      List<CompletableFuture<?>> tasks = new ArrayList<>();
      for (String query : queries) {
        int number = pipes.size();
        RecordPipe pipe = new RecordPipe(read);
        pipes.add(pipe);
        Threads.daemon("reader", () -> read(source, query, pipe)).start();
        tasks.add(
            CompletableFuture.runAsync(
                () ->
                    job.runTask(
                        number, new RecordSource(pipe, config.options.decimalComma), rejections),
                work -> Threads.daemon("writer", work).start()));
      }
      CompletableFuture.allOf(tasks.toArray(new CompletableFuture<?>[0])).join();
      job.finish();
    } catch (CompletionException e) {
      throw config.secrets.clean(requireNonNull(e.getCause()));
    } finally {
      pipes.forEach(RecordPipe::shutdown);
      job.close();
    }
  }

  private static void read(SourceLogin source, String query, RecordPipe pipe) {
    try {
      ClassLoader classes = DataxHome.readerClasses(source.reader);
      Thread.currentThread().setContextClassLoader(classes);
      Reader.Task task =
          classes
              .loadClass(pluginClass(source.reader) + "$Task")
              .asSubclass(Reader.Task.class)
              .getConstructor()
              .newInstance();
      task.setPluginJobConf(slice(source, query));
      task.setTaskPluginCollector(new Strict());
      task.init();
      task.startRead(pipe);
      task.post();
      task.destroy();
      pipe.terminate();
    } catch (IOException | ReflectiveOperationException | RuntimeException | Error e) {
      pipe.fail(e);
    }
  }

  private static String pluginClass(String reader) throws IOException {
    Path description = DataxHome.readerFolder(reader).resolve("plugin.json");
    return Configuration.from(description.toFile()).getString("class");
  }

  /** What the reader's Job would hand its Task. Set one by one, no $name in it is substituted. */
  private static Configuration slice(SourceLogin source, String query) {
    boolean mysql = source.engine == Engine.MYSQL;
    Configuration slice = Configuration.from(new HashMap<String, Object>());
    slice.set("jdbcUrl", source.url);
    slice.set("username", source.user);
    slice.set("password", source.password);
    slice.set("session", singletonList(source.engine.useUtc));
    slice.set("querySql", query);
    // Connector/J streams a result only with this size.
    slice.set("fetchSize", mysql ? Integer.MIN_VALUE : POSTGRES_FETCH_ROWS);
    return slice;
  }

  /** After a dirty record, DataX's readers would send the part of it that they had read. */
  private static final class Strict extends TaskPluginCollector {
    @Override
    public void collectDirtyRecord(Record record, @Nullable Throwable cause, String reason) {
      throw new WriterException(
          "the reader could not read a row: " + (cause == null ? reason : cause));
    }

    @Override
    public void collectMessage(String key, String value) {}
  }
}
