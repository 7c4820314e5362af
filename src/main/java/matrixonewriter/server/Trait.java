package matrixonewriter.server;

import static matrixonewriter.server.Dialect.MATRIXONE_2;
import static matrixonewriter.server.Dialect.MATRIXONE_3;
import static matrixonewriter.server.Dialect.MATRIXONE_4;
import static matrixonewriter.server.Dialect.MATRIXONE_UNTESTED;
import static matrixonewriter.server.Dialect.MYSQL_8;
import static matrixonewriter.server.Dialect.OTHER;

import java.util.EnumSet;
import java.util.Set;

/**
 * A capability or a fault that only some servers have. ServerFactsIT shows each fault on a running
 * server, and docs/servers.md says what it means for users.
 */
public enum Trait {
  /** LOAD DATA LOCAL takes part in the open transaction. */
  BULK_LOAD(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED, MYSQL_8),
  /** A load can carry its data in the statement, which for a few rows takes half the time. */
  INLINE_LOAD(MATRIXONE_3, MATRIXONE_4),
  /** The writer was tested on this line, so it knows what a direct load leaves unchecked. */
  DIRECT_LOAD(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MYSQL_8),
  /** The hosts of a URL, or behind a proxy, are equal nodes, and one may lag behind another. */
  COMPUTE_NODES(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),
  /** A table that is created and dropped within a transaction is never seen by anybody else. */
  TRANSACTIONAL_DDL(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),
  /** A load, even of no rows, locks a table that has a key until the transaction ends. */
  LOAD_LOCKS_TABLE(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4),
  /** FOR UPDATE on a join that the planner takes for large locks a table, and not its indexes. */
  JOIN_LOCKS_TABLE_ALONE(MATRIXONE_4),
  /** An INSERT that the planner takes for large locks a table before its indexes. */
  LARGE_INSERT_LOCKS_TABLE_FIRST(MATRIXONE_3),
  /** Two transactions that write different keys never wait for each other: no gap is locked. */
  LOCKS_ONLY_ITS_KEYS(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4),
  /** Any user can ask whether some session waits for a lock. */
  SHOWS_LOCK_WAITS(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4),
  /**
   * The planner takes a table made in the open transaction for 1,000 rows. It then inserts them
   * through memory, under a lock each, at more than twice the cost.
   */
  UNDERESTIMATES_NEW_TABLES(MATRIXONE_3, MATRIXONE_4),
  /** A query takes five times as long to print a DECIMAL or a DATETIME as to print an integer. */
  PRINTS_ONLY_INTEGERS_QUICKLY(MATRIXONE_4),
  /** The data of a load may be compressed with gzip. */
  GZIP_LOAD(MATRIXONE_3, MATRIXONE_4),
  /** A delete and an insert beat an UPDATE, and no trigger can tell them from one. */
  REINSERT_BEATS_UPDATE(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4),
  /** TEXT and BLOB come in one size, which only the packet bounds. */
  UNSIZED_LARGE_OBJECTS(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),
  /** Upserts and REPLACE take a statement's rows one at a time, and compare text by collation. */
  UPSERTS_IN_ORDER(MYSQL_8, OTHER),
  /** A load takes SET clauses, and needs them for positions and for other character sets. */
  LOAD_CONVERTS_BY_SET(MYSQL_8, OTHER),
  /** Privileges go to roles, and those of a database are apart from those of its tables. */
  GRANTS_TO_ROLES(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),

  /** A temporary table is committed as any other is, and ends with its session. */
  STORES_TEMPORARY_TABLES(MATRIXONE_4),

  /** CHECK is enforced, and a column can be generated. */
  COMPUTES_RULES(MATRIXONE_4, MYSQL_8),

  /** A session without NO_ZERO_DATE stores 0000-00-00. */
  HOLDS_ZERO_DATES(MATRIXONE_4, MYSQL_8),

  /** A plain index can hold an ENUM. */
  INDEXES_ENUMS(MATRIXONE_4, MYSQL_8),

  /** A table can have several AUTO_INCREMENT columns, and none has to lead a key. */
  NUMBERS_ANY_COLUMN(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4),

  /** ALTER TABLE can neither add nor drop a CHECK, nor set AUTO_INCREMENT. */
  ALTER_LACKS_OPTIONS(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),

  /** After a restart, and on 4.2 after an ALTER, generated ids jump by up to 10,000. */
  IDS_JUMP(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),

  /** A table's foreign key to itself does not cascade, and SET DEFAULT acts as RESTRICT. */
  IGNORES_SOME_CASCADES(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),

  /**
   * In any sql_mode, a NOT NULL column has no implicit default and text that is no number fails in
   * arithmetic. An upsert cannot assign a key's column.
   */
  STRICTER_THAN_MYSQL(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),

  /** A DELETE never ends if the table refers to itself with ON DELETE SET NULL. */
  SELF_SET_NULL_HANGS(MATRIXONE_2, MATRIXONE_3, MATRIXONE_UNTESTED),

  /** For some seconds after a restart, a node may answer COMMIT with OK and store nothing. */
  FORGETS_COMMITS_AFTER_RESTART(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),

  /** LOAD DATA LOCAL reserves 100,000,000 AUTO_INCREMENT values, whatever its rows hold. */
  LOCAL_LOAD_USES_UP_IDS(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),

  /** A load stores a second row under a stored key, unless the session asks for a check. */
  LOAD_SKIPS_KEY_CHECK(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),
  /** information_schema lacks labels and scales, and gives a default as SQL. */
  CATALOG_LACKS_DETAIL(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),
  /** ADD COLUMN makes a new table, which lacks the grants of the old. */
  ALTER_LOSES_GRANTS(MATRIXONE_2, MATRIXONE_3, MATRIXONE_UNTESTED),
  /** Any SET statement commits the open transaction. */
  SET_COMMITS(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),
  /** A range with the column on the right, as in {@code 1 <= id AND id < 101}, loses rows. */
  MIRRORED_RANGE_LOSES_ROWS(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),
  /** The key check at commit crashes the whole server if a key is one BIT or YEAR column. */
  KEY_CHECK_CRASHES_ON_TYPES(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),
  /** A VALUES clause turns an ENUM's label into a position, and looks that up as a label again. */
  VALUES_CONVERT_ENUM_TWICE(MATRIXONE_2, MATRIXONE_3, MATRIXONE_UNTESTED),
  /** An UPDATE does the same. */
  UPDATE_CONVERTS_ENUM_TWICE(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),
  /** An UPDATE can assign only a constant to an ENUM or a SET. */
  LABELS_NEED_CONSTANTS(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),
  /** A joined UPDATE cannot assign a YEAR, a vector or a DECIMAL of more than 38 digits. */
  JOINED_UPDATE_LACKS_TYPES(MATRIXONE_2, MATRIXONE_3, MATRIXONE_UNTESTED),
  /** On a table with a foreign key, in or out, an upsert can panic or take gigabytes. */
  UPSERT_FAILS_BESIDE_FOREIGN_KEYS(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),
  /** In a partitioned table, only a joined UPDATE moves a row rightly, and it counts no rows. */
  UPDATE_MISHANDLES_PARTITIONS(MATRIXONE_4, MATRIXONE_UNTESTED),
  /** A transaction that must sort its rows by one BINARY or VARBINARY key panics. */
  BINARY_KEY_SORT_PANICS(MATRIXONE_2, MATRIXONE_3, MATRIXONE_UNTESTED),
  /**
   * Beside a foreign key or a special index, a load that mixes NULL with other values in a unique
   * key loses its index entries.
   */
  NULL_LOSES_INDEX_ENTRIES(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),
  /** On such a table, an INSERT does the same. */
  NULL_LOSES_ENTRIES_OF_INSERT(MATRIXONE_2, MATRIXONE_3, MATRIXONE_UNTESTED),
  /** On such a table, INSERT ... SELECT stores a second row under a stored key. */
  INSERT_SELECT_SKIPS_KEY_CHECK(MATRIXONE_2),
  /** On such a table, an INSERT that suspects a repeat of a composite key gives a syntax error. */
  SUSPECTED_REPEAT_IS_SYNTAX_ERROR(MATRIXONE_2, MATRIXONE_3, MATRIXONE_UNTESTED),
  /**
   * After a transaction deletes 5,000 rows, some of them still in memory, queries can show NULLs in
   * the wrong rows until the table is flushed.
   */
  LARGE_DELETE_MISPLACES_NULLS(MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),
  /** An EXISTS that matches a nullable column compares each row with every other. */
  EXISTS_COMPARES_ALL_PAIRS(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),
  /**
   * After one joined UPDATE or sorted INSERT of more than 8,192 rows, the transaction reads the
   * first of them in place of the rest.
   */
  MISREADS_ITS_LARGE_WRITES(MATRIXONE_2, MATRIXONE_3, MATRIXONE_UNTESTED),
  /** An UPDATE stores a row that fails a CHECK. */
  UPDATE_SKIPS_CHECKS(MATRIXONE_4, MATRIXONE_UNTESTED),
  /** A load reads a TIMESTAMP in the server's zone, whatever the session's is. */
  LOAD_IGNORES_TIME_ZONE(MATRIXONE_2, MATRIXONE_UNTESTED),
  /** FOR UPDATE is refused beside a subquery. */
  LOCKING_READ_TAKES_NO_SUBQUERY(MATRIXONE_2, MATRIXONE_3, MATRIXONE_UNTESTED),
  /** A list of tuples, or of values that need a cast, becomes a slow chain of ORs, or crashes. */
  TUPLE_LISTS_EXPAND(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED);

  @SuppressWarnings("ImmutableEnumChecker") // The set never leaves this class.
  private final Set<Dialect> dialects;

  Trait(Dialect first, Dialect... others) {
    dialects = EnumSet.of(first, others);
  }

  boolean holdsFor(Dialect dialect) {
    return dialects.contains(dialect);
  }
}
