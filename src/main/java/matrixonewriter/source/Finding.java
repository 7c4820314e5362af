package matrixonewriter.source;

import static java.util.Arrays.asList;
import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;
import matrixonewriter.config.TableName;

/** Something that the copy lacks, or does in another way than its source. */
public final class Finding {
  /** In the order of the report. */
  public enum Kind {
    UNSEEN(false, "what this user may not see"),
    UNIQUE_KEY(false, "unique keys"),
    FOREIGN_KEY(false, "foreign keys"),
    CHECK(false, "checks"),
    NOT_NULL(false, "NOT NULL"),
    DEFAULT(false, "defaults"),
    GENERATION(false, "the expressions of generated columns, which hold the copied values"),
    NUMBERING(false, "the numbering of columns"),
    SEQUENCE(false, "sequences"),
    INDEX(false, "indexes"),
    VIEW(false, "views"),
    TRIGGER(false, "triggers"),
    ROUTINE(false, "routines"),
    EVENT(false, "events"),
    POLICY(false, "row security policies"),
    RULE(false, "rules"),
    TABLE_FEATURE(false, "features of tables"),
    SCHEMA(false, "schemas"),
    OTHER(false, "other things"),
    CASE(
        true, "text compares by letter case, accents and trailing spaces, so 'a' finds no 'A', in"),
    CASE_IN_UNIQUE_KEY(true, "unique keys take 'a' beside 'A', since case counts"),
    CASE_IN_FOREIGN_KEY(true, "foreign keys refuse 'a' for the parent 'A', since case counts"),
    QUERIES(true, "queries"),
    KEY_RULE(true, "keys"),
    CHECK_ON_UPDATE(true, "an UPDATE ignores the checks"),
    NUMBERS(true, "generated ids"),
    DEFAULT_VALUE(true, "defaults"),
    TYPE(true, "columns have another type"),
    FULLTEXT(true, "FULLTEXT indexes cut and rank words by the server's own rules"),
    ZERO_DATES(
        true, "a zero date as a default needs a session without NO_ZERO_DATE in its sql_mode"),
    BAD_DATES(true, "--bad-dates changes values"),
    READ_ONLY_VIEW(true, "views take no writes, and are not compared with the source's"),
    KEPT(true, "the copy keeps what the source no longer gives, until sync --drop-removed");

    /** False for what is not copied at all. */
    public final boolean copied;

    public final String label;

    Kind(boolean copied, String label) {
      this.copied = copied;
      this.label = label;
    }

    /** Whether each one may let in, or keep out, other rows than at the source. */
    public boolean guardsRows() {
      return asList(
              UNIQUE_KEY,
              FOREIGN_KEY,
              CASE_IN_UNIQUE_KEY,
              CASE_IN_FOREIGN_KEY,
              KEY_RULE,
              BAD_DATES,
              KEPT)
          .contains(this);
    }

    /** For what is not copied: whether a finding's part is a column. */
    public boolean isOfColumn() {
      return this == NOT_NULL || this == DEFAULT || this == GENERATION || this == NUMBERING;
    }
  }

  public final Kind kind;

  /** The source's table, view or routine. Its name is empty for the schema as a whole. */
  public final TableName owner;

  /** The owner's column, index, constraint or trigger, some columns in brackets, or empty text. */
  public final String part;

  /** Why, or in what way. It may be empty. */
  public final String detail;

  public Finding(Kind kind, TableName owner, String part, String detail) {
    this.kind = kind;
    this.owner = owner;
    this.part = part;
    this.detail = detail;
  }

  /** As in "orders.total". The schema is named unless it is {@code home}. */
  public String subject(String home) {
    String schema =
        owner.database().equals(home) && !owner.name().isEmpty() ? "" : owner.database();
    String table =
        Stream.of(schema, owner.name()).filter(name -> !name.isEmpty()).collect(joining("."));
    return table + (part.isEmpty() || part.startsWith("(") ? "" : ".") + part;
  }
}
