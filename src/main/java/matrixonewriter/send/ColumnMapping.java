package matrixonewriter.send;

import static java.util.Collections.emptyList;

import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import matrixonewriter.config.DeleteMarker;
import matrixonewriter.config.WriterException;
import org.jspecify.annotations.Nullable;

/** What a job says about its columns. */
public final class ColumnMapping implements Serializable {
  private static final long serialVersionUID = 1L;

  /** In the order of the reader's values. */
  public final List<String> listed;

  /** Empty where every listed column may change. */
  final List<String> updateColumns;

  final @Nullable String versionColumn;
  public final @Nullable DeleteMarker deleteMarker;

  /** Whether some rows may ask for a delete. */
  public final boolean deletes;

  /** For rows that hold these columns and nothing else. Their kind comes with each. */
  public static ColumnMapping of(List<String> columns, boolean deletes) {
    return new ColumnMapping(columns, emptyList(), null, null, deletes);
  }

  public ColumnMapping(
      List<String> listed,
      List<String> updateColumns,
      @Nullable String versionColumn,
      @Nullable DeleteMarker deleteMarker) {
    this(listed, updateColumns, versionColumn, deleteMarker, deleteMarker != null);
  }

  private ColumnMapping(
      List<String> listed,
      List<String> updateColumns,
      @Nullable String versionColumn,
      @Nullable DeleteMarker deleteMarker,
      boolean deletes) {
    this.deletes = deletes;
    this.listed = listed;
    this.updateColumns = updateColumns;
    this.versionColumn = versionColumn;
    this.deleteMarker = deleteMarker;
    updateColumns.forEach(column -> requireListed("updateColumn", column));
    if (deleteMarker != null) {
      requireListed("the column of deleteWhen", deleteMarker.column);
    }
    if (versionColumn != null) {
      requireListed("versionColumn", versionColumn);
      if (!mayUpdate(versionColumn)) {
        throw new WriterException(
            "versionColumn '"
                + versionColumn
                + "' must be in updateColumn, or the stored version would never rise");
      }
    }
  }

  private void requireListed(String key, String column) {
    if (position(column) == Layout.NONE) {
      throw new WriterException(key + " '" + column + "' is not in column");
    }
  }

  /** The column's place in a record, or {@link Layout#NONE}. */
  public int position(String column) {
    return IntStream.range(0, listed.size())
        .filter(index -> listed.get(index).equalsIgnoreCase(column))
        .findFirst()
        .orElse(Layout.NONE);
  }

  boolean mayUpdate(String column) {
    return updateColumns.isEmpty() || updateColumns.stream().anyMatch(column::equalsIgnoreCase);
  }

  boolean isMarker(String column) {
    return deleteMarker != null && deleteMarker.column.equalsIgnoreCase(column);
  }
}
