package matrixonewriter.schema;

/** What a column's values are, whatever its database calls the type. */
public enum TypeKind {
  INTEGER,
  DECIMAL,
  /** A decimal number that declares no precision. Its sizes, if it has any, were measured. */
  UNSIZED_DECIMAL,
  MONEY,
  FLOAT,
  DOUBLE,
  BOOLEAN,
  /** A number of so many bits. */
  BIT,
  /** Text of zeros and ones. */
  BIT_STRING,
  YEAR,
  CHAR,
  VARCHAR,
  TEXT,
  BINARY,
  VARBINARY,
  BLOB,
  /** The number of some bytes that are stored outside the table. */
  LARGE_OBJECT,
  DATE,
  TIME,
  TIME_WITH_OFFSET,
  /** A clock time, in no zone. */
  DATETIME,
  /** A point in time, which each zone shows as another clock time. */
  INSTANT,
  ENUM,
  SET,
  JSON,
  ARRAY,
  UUID,
  NETWORK_ADDRESS,
  FLOAT_VECTOR,
  DOUBLE_VECTOR,
  GEOMETRY,
  /** Any other type. Only its text is known. */
  OTHER
}
