package matrixonewriter.source;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Two digests of what a catalog says of a table or a view. */
public final class TableVersion {
  /** Changes whenever rows may have changed with no word in the log. */
  public final String rows;

  /** Changes with the definition. */
  private final String definition;

  public TableVersion(String rows, String definition) {
    this.rows = rows;
    this.definition = definition;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TableVersion
        && rows.equals(((TableVersion) other).rows)
        && definition.equals(((TableVersion) other).definition);
  }

  @Override
  public int hashCode() {
    return Objects.hash(rows, definition);
  }
}
