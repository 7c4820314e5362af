package matrixonewriter.testing;

import com.alibaba.datax.common.element.BoolColumn;
import com.alibaba.datax.common.element.BytesColumn;
import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.element.DoubleColumn;
import com.alibaba.datax.common.element.LongColumn;
import com.alibaba.datax.common.element.Record;
import com.alibaba.datax.common.element.StringColumn;
import com.alibaba.datax.common.plugin.RecordReceiver;
import java.math.BigInteger;
import java.util.Collections;
import java.util.Date;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;

/**
 * A reader's task for the test host: plain Java values, as DataX's JDBC readers would send them.
 */
final class Records implements RecordReceiver {
  private final Iterator<Object[]> rows;
  private final Consumer<RuntimeException> readerFailed;

  Records(Iterator<Object[]> rows, Consumer<RuntimeException> readerFailed) {
    this.rows = rows;
    this.readerFailed = readerFailed;
  }

  @Override
  public Record getFromReader() {
    try {
      return rows.hasNext() ? new Values(rows.next()) : null;
    } catch (RuntimeException e) {
      // As in DataX, the writer is not told, and waits for ever.
      readerFailed.accept(e);
      try {
        new CountDownLatch(1).await();
      } catch (InterruptedException stopped) {
        e.addSuppressed(stopped);
      }
      throw e;
    }
  }

  @Override
  public void shutdown() {}

  private static Column column(Object value) {
    if (value instanceof Integer || value instanceof Long || value instanceof BigInteger) {
      return new LongColumn(new BigInteger(value.toString()));
    }
    if (value instanceof Number) {
      return new DoubleColumn(value.toString());
    }
    if (value instanceof Date) {
      DateColumn date = new DateColumn(((Date) value).getTime());
      date.setSubType(
          value instanceof java.sql.Date
              ? DateColumn.DateType.DATE
              : value instanceof java.sql.Time
                  ? DateColumn.DateType.TIME
                  : DateColumn.DateType.DATETIME);
      return date;
    }
    if (value instanceof Boolean) {
      return new BoolColumn((Boolean) value);
    }
    return value instanceof byte[]
        ? new BytesColumn((byte[]) value)
        : new StringColumn((String) value);
  }

  /** A record that the writer may read and never change. */
  private static final class Values implements Record {
    private final Object[] values;

    Values(Object[] values) {
      this.values = values;
    }

    @Override
    public Column getColumn(int index) {
      return column(values[index]);
    }

    @Override
    public int getColumnNumber() {
      return values.length;
    }

    @Override
    public int getByteSize() {
      return values.length;
    }

    @Override
    public int getMemorySize() {
      return values.length;
    }

    @Override
    public Map<String, String> getMeta() {
      return Collections.emptyMap();
    }

    @Override
    public void addColumn(Column column) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void setColumn(int index, Column column) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void setMeta(Map<String, String> meta) {
      throw new UnsupportedOperationException();
    }
  }
}
