package matrixonewriter.reader;

import org.jspecify.annotations.Nullable;

/** Where a task's records come from. */
public interface Records {
  /**
   * The next record's values, or null at the end. The array may be reused for the record after. A
   * file's empty row has no values.
   */
  @Nullable Object @Nullable [] next();
}
