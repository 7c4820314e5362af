package matrixonewriter.datax;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.element.DoubleColumn;
import com.alibaba.datax.common.element.Record;
import com.alibaba.datax.common.plugin.RecordReceiver;
import matrixonewriter.reader.Records;
import matrixonewriter.value.Decimal;
import matrixonewriter.value.Moment;
import org.jspecify.annotations.Nullable;

/** DataX's records as plain values. */
final class RecordSource implements Records {
  private final RecordReceiver receiver;
  private final boolean decimalComma;
  private @Nullable Object[] values = new Object[0];

  RecordSource(RecordReceiver receiver, boolean decimalComma) {
    this.decimalComma = decimalComma;
    this.receiver = receiver;
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    Record record = receiver.getFromReader();
    if (record == null) {
      return null;
    }
    if (values.length != record.getColumnNumber()) {
      values = new Object[record.getColumnNumber()];
    }
    for (int index = 0; index < values.length; index++) {
      values[index] = value(record.getColumn(index));
    }
    return values;
  }

  private @Nullable Object value(@Nullable Column column) {
    Object raw = column == null ? null : column.getRawData();
    if (decimalComma && raw != null && column instanceof DoubleColumn) {
      return Decimal.of((String) raw);
    }
    if (raw == null || !(column instanceof DateColumn)) {
      return raw;
    }
    DateColumn.DateType subtype = ((DateColumn) column).getSubType();
    return new Moment(
        (Long) raw,
        subtype == DateColumn.DateType.DATE
            ? Moment.Part.DATE
            : subtype == DateColumn.DateType.TIME ? Moment.Part.TIME : Moment.Part.DATETIME);
  }
}
