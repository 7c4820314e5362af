package matrixonewriter.schema;

import static java.util.Collections.emptyList;
import static java.util.Collections.emptyMap;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a table has besides its columns and keys. */
public final class TableFeatures implements Serializable {
  private static final long serialVersionUID = 1L;

  public static final TableFeatures NONE =
      new TableFeatures(null, false, false, false, null, emptyList(), emptyMap());

  /** The first thing that the writer does not understand well enough to judge itself, or null. */
  public final @Nullable String unusual;

  /** True of a MatrixOne table with a FULLTEXT, vector or MASTER index. */
  public final boolean hasSpecialIndex;

  public final boolean partitioned;

  /** Whether the server keeps an AUTO_INCREMENT counter for it. A staging table has none. */
  public final boolean hasCounter;

  /** The PARTITION BY clause, where there is one and the user may read it. */
  public final @Nullable String partitioning;

  /** Each CHECK clause that the user may read. */
  public final List<String> checks;

  /** Each column as the table defines it, by lower-case name, where the user may read that. */
  public final Map<String, String> columnClauses;

  public TableFeatures(
      @Nullable String unusual,
      boolean hasSpecialIndex,
      boolean partitioned,
      boolean hasCounter,
      @Nullable String partitioning,
      List<String> checks,
      Map<String, String> columnClauses) {
    this.unusual = unusual;
    this.hasSpecialIndex = hasSpecialIndex;
    this.partitioned = partitioned;
    this.hasCounter = hasCounter;
    this.partitioning = partitioning;
    this.checks = checks;
    this.columnClauses = columnClauses;
  }
}
