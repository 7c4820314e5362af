package matrixonewriter.datax;

import com.alibaba.datax.common.element.BoolColumn;
import com.alibaba.datax.common.element.BytesColumn;
import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.element.LongColumn;
import com.alibaba.datax.common.element.Record;
import com.alibaba.datax.common.element.StringColumn;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import matrixonewriter.value.Moment;
import org.jspecify.annotations.Nullable;

/** A DataX record, since its own class for one is not among those that a plugin sees. */
final class PlainRecord implements Record {
  private final List<Column> columns = new ArrayList<>();

  PlainRecord(@Nullable Object[] values) {
    for (Object value : values) {
      columns.add(column(value));
    }
  }

  private static Column column(@Nullable Object value) {
    if (value instanceof BigInteger) {
      return new LongColumn((BigInteger) value);
    }
    if (value instanceof Boolean) {
      return new BoolColumn((Boolean) value);
    }
    if (value instanceof Moment) {
      return new DateColumn(((Moment) value).millis);
    }
    return value instanceof byte[]
        ? new BytesColumn((byte[]) value)
        : new StringColumn(Objects.toString(value, null));
  }

  @Override
  public void addColumn(Column column) {
    columns.add(column);
  }

  @Override
  public void setColumn(int index, Column column) {
    columns.set(index, column);
  }

  @Override
  public Column getColumn(int index) {
    return columns.get(index);
  }

  @Override
  public int getColumnNumber() {
    return columns.size();
  }

  @Override
  public int getByteSize() {
    return columns.stream().mapToInt(Column::getByteSize).sum();
  }

  @Override
  public int getMemorySize() {
    return getByteSize();
  }

  @Override
  public void setMeta(Map<String, String> meta) {
    throw new UnsupportedOperationException("a rejected record has no meta");
  }

  @Override
  public Map<String, String> getMeta() {
    return Collections.emptyMap();
  }
}
