package matrixonewriter.source;

import java.util.List;
import java.util.Map;
import matrixonewriter.config.Destination;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.Table;
import matrixonewriter.server.TableColumn;
import matrixonewriter.write.Source;

/** What the writer can learn about the records to come, from the reader's name and parameters. */
public final class ReaderSchema {
  private final String name;

  /** Touches nothing yet. */
  public ReaderSchema(String name, Map<?, ?> parameter, WriterConfig config) {
    this.name = name;
  }

  /** Whether records are lines of a file, which may be ragged or start with a byte order mark. */
  public boolean readsFiles() {
    return name.matches("(txtfile|ftp|oss|hdfs)reader");
  }

  /** Runs before anything is changed. It may refuse the job, or warn of what the reader loses. */
  public void check() {}

  /** Runs before the table is checked, if the job sets createTable. */
  public void createOrExtend(Server server, Retry retry, Destination table, boolean dryRun) {}

  /** The target's columns that {@code ["*"]} stands for, in the order of the reader's values. */
  public List<String> wildcardColumns(Table target) {
    return target.columnNames();
  }

  /** One task's records, corrected for the columns that their values go to. */
  public Source adapt(Source records, Destination table, List<TableColumn> columns) {
    return records;
  }
}
