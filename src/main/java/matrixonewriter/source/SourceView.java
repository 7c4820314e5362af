package matrixonewriter.source;

import java.util.List;

/** A view of a source. */
public final class SourceView {
  public final List<String> columns;

  /** In the source's SQL. Empty where the user may not read it. */
  public final String query;

  public SourceView(List<String> columns, String query) {
    this.columns = columns;
    this.query = query;
  }
}
