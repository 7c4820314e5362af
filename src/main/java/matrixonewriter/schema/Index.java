package matrixonewriter.schema;

import java.io.Serializable;
import java.util.Collections;
import java.util.List;

/** A primary key, a unique key or a plain index. */
public final class Index implements Serializable {
  /** The name of every primary key. */
  public static final String PRIMARY = "PRIMARY";

  private static final long serialVersionUID = 1L;

  public final String name;
  public final List<String> columns;

  /** For each column, how many of its first characters count, or 0 for all. */
  public final List<Integer> prefixes;

  public Index(String name, List<String> columns, List<Integer> prefixes) {
    this.name = name;
    this.columns = columns;
    this.prefixes = prefixes;
  }

  public Index(String name, List<String> columns) {
    this(name, columns, Collections.nCopies(columns.size(), 0));
  }

  public boolean isPrimary() {
    return name.equals(PRIMARY);
  }
}
