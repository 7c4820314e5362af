package matrixonewriter.source;

import static java.util.Collections.emptyList;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import matrixonewriter.server.TableColumn;
import matrixonewriter.value.Moment;
import matrixonewriter.write.Source;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a JDBC reader's records hold, as its source tells before the job starts. */
final class RecordShape {
  static final RecordShape UNKNOWN = new RecordShape(emptyList(), ClockShift.NONE);

  private static final Logger LOG = LoggerFactory.getLogger(RecordShape.class);

  final List<SourceColumn> columns;
  private final ClockShift shift;

  private RecordShape(List<SourceColumn> columns, ClockShift shift) {
    this.columns = columns;
    this.shift = shift;
  }

  static RecordShape ask(JdbcReader reader, SourceDatabase source) throws SQLException {
    List<SourceColumn> columns = reader.columns(source);
    boolean shifted =
        source.engine == Engine.MYSQL
            && columns.stream().anyMatch(column -> column.type.isInstant());
    return new RecordShape(columns, shifted ? ClockShift.measure(source) : ClockShift.NONE);
  }

  void warnOfLosses() {
    for (SourceColumn column : columns) {
      ReaderCasts.warning(column).ifPresent(warning -> LOG.warn("{}", warning));
      if (column.type.isInstant() && shift.isAmbiguous()) {
        LOG.warn(
            "In column {}, the reader cannot tell apart the two hours that share a clock time when"
                + " summer time ends. Put {} in its session",
            column.name,
            Engine.MYSQL.useUtc);
      }
    }
  }

  /** Marks each instant that goes to a TIMESTAMP. Other columns get the clock time as read. */
  Source keepingInstants(Source records, List<TableColumn> targets) {
    int[] places =
        IntStream.range(0, columns.size() == targets.size() ? columns.size() : 0)
            .filter(place -> columns.get(place).type.isInstant())
            .filter(place -> targets.get(place).kind.equals("timestamp"))
            .toArray();
    if (places.length == 0) {
      return records;
    }
    return () -> {
      @Nullable Object[] values = records.next();
      for (int place : places) {
        if (values != null && place < values.length && values[place] instanceof Moment) {
          long read = ((Moment) values[place]).millis;
          values[place] = new Moment(shift.instant(read), Moment.Part.INSTANT);
        }
      }
      return values;
    };
  }
}
