package matrixonewriter.write;

import org.jspecify.annotations.Nullable;

/** A row that was not stored, and why. */
public final class Rejection {
  /** The row as it was read. */
  public final @Nullable Object[] values;

  public final String reason;

  /** The reason without this row's values, by which rejections are counted. */
  public final String kind;

  public Rejection(@Nullable Object[] values, String reason, String kind) {
    this.values = values;
    this.reason = reason;
    this.kind = kind;
  }
}
