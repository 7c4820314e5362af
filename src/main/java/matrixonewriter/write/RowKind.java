package matrixonewriter.write;

/** What a row asks for. */
public enum RowKind {
  /** To be stored. The write mode says what happens if its key is taken. */
  STORE,
  /** That the stored row with its key be deleted. Only its key and version count. */
  DELETE
}
