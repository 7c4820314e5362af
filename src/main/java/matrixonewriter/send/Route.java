package matrixonewriter.send;

/** The way that a batch's new rows take into the table. All store the same thing. */
public enum Route {
  /** LOAD DATA into the table. The writer judges the rows. */
  DIRECT,
  /** LOAD DATA LOCAL into a scratch table, then INSERT ... SELECT. The server judges. */
  SCRATCH,
  /** INSERT ... VALUES. The server judges. */
  INSERT
}
