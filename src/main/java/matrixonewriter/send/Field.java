package matrixonewriter.send;

import matrixonewriter.server.TableColumn;
import matrixonewriter.value.Codec;
import org.jspecify.annotations.Nullable;

/** One column that the writer sends. */
public final class Field {
  /** The {@link #source} of an unlisted key column, which is sent with its constant default. */
  public static final int DEFAULT = -1;

  public final TableColumn column;
  public final Codec codec;

  /** The position in the reader's record. */
  public final int source;

  public final boolean inKey;
  public final boolean updatable;

  Field(TableColumn column, Codec codec, int source, boolean inKey, boolean updatable) {
    this.column = column;
    this.codec = codec;
    this.source = source;
    this.inKey = inKey;
    this.updatable = updatable;
  }

  public @Nullable Object valueIn(@Nullable Object[] record) {
    return source == DEFAULT ? column.defaultValue : record[source];
  }
}
