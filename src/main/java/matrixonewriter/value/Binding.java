package matrixonewriter.value;

/** How an encoded field is written as an SQL literal. */
public enum Binding {
  /** A bare literal: a quoted number is three times slower, and means something else in a BOOL. */
  NUMBER,
  FLOAT,
  DOUBLE,
  /** One byte, written as the number that it holds. */
  BITS,
  TEXT,
  BYTES
}
