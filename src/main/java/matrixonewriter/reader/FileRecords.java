package matrixonewriter.reader;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One file's records, without what a spreadsheet adds to them. */
final class FileRecords implements Records {
  static final String BYTE_ORDER_MARK = "\uFEFF";

  private final Records records;
  private final CsvFormat format;
  private final Predicate<@Nullable Object[]> isEmptyRow;
  private int markedPlace;

  /** {@code markedPlace} is where the first record holds the file's first field, or -1. */
  FileRecords(
      Records records,
      CsvFormat format,
      int markedPlace,
      Predicate<@Nullable Object[]> isEmptyRow) {
    this.records = records;
    this.format = format;
    this.markedPlace = markedPlace;
    this.isEmptyRow = isEmptyRow;
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    @Nullable Object[] values = records.next();
    if (values == null) {
      return null;
    }
    Object first = markedPlace >= 0 && markedPlace < values.length ? values[markedPlace] : null;
    if (first instanceof String && ((String) first).startsWith(BYTE_ORDER_MARK)) {
      // Behind the mark, the reader did not see the field's quotes either.
      String field = ((String) first).substring(1);
      values[markedPlace] = field.isEmpty() ? field : format.parse(field).get(0).get(0);
    }
    markedPlace = -1;
    return isEmptyRow.test(values) ? new Object[0] : values;
  }
}
