package matrixonewriter.job;

import java.util.List;
import java.util.stream.IntStream;
import matrixonewriter.config.WriterException;
import matrixonewriter.send.Layout;
import matrixonewriter.write.Rejection;
import org.jspecify.annotations.Nullable;

/**
 * Matches the number of a record's values with the job's columns. A task's first record decides.
 */
final class RecordWidth {
  private final List<String> listed;

  /** The places of the listed columns that take a value, which generated ones do not. */
  private final int[] stored;

  private final boolean raggedLines;
  private final @Nullable Object[] widened;
  private int expected;
  private boolean started;

  RecordWidth(Layout layout, boolean raggedLines) {
    this.raggedLines = raggedLines;
    listed = layout.mapping.listed;
    stored =
        IntStream.range(0, listed.size())
            .filter(place -> !layout.isGenerated(listed.get(place)))
            .toArray();
    widened = new Object[listed.size()];
    expected = listed.size();
  }

  boolean isEmptyRow(@Nullable Object[] values) {
    return raggedLines && values.length == 0;
  }

  /** A value for each listed column, or null for a ragged line. */
  @Nullable Object @Nullable [] fit(long recordNumber, @Nullable Object[] values) {
    boolean first = !started;
    started = true;
    if (first && values.length == stored.length) {
      expected = stored.length;
    }
    if (values.length != expected) {
      if (first || !raggedLines) {
        throw new WriterException(
            "record "
                + recordNumber
                + " has "
                + values.length
                + " values, but column names "
                + expected
                + ": "
                + String.join(", ", listed));
      }
      return null;
    }
    if (expected == widened.length) {
      return values;
    }
    for (int index = 0; index < stored.length; index++) {
      widened[stored[index]] = values[index];
    }
    return widened;
  }

  Rejection reject(@Nullable Object[] raggedLine) {
    String kind =
        "the line has " + raggedLine.length + " values where " + expected + " are expected";
    return new Rejection(raggedLine.clone(), kind, kind);
  }
}
