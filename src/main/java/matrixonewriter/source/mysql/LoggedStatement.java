package matrixonewriter.source.mysql;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.config.TableName;

/**
 * A statement that the binlog has as text. It is not parsed: whatever it may have changed is
 * compared.
 */
final class LoggedStatement {
  /** The server runs what stands in a comment that has a version. */
  private static final Pattern LEAD =
      Pattern.compile("(?s)(?:\\s++|/\\*M?!\\d*+|/\\*.*?\\*/|(?:--|#)[^\\n]*+)*+");

  private static final Pattern NO_CATALOG =
      Pattern.compile(
          "(?i)(BEGIN|COMMIT|ROLLBACK|SAVEPOINT|RELEASE|XA|GRANT|REVOKE|FLUSH|ANALYZE|SET (PASSWORD|DEFAULT))\\b|$");
  private static final Pattern NO_ROWS =
      Pattern.compile(
          "(?i)OPTIMIZE\\b|(CREATE|ALTER|DROP|RENAME)\\s+(OR\\s+REPLACE\\s+)?(UNIQUE\\s+|FULLTEXT\\s+|SPATIAL\\s+)?"
              + "(INDEX|USER|ROLE|VIEW|TRIGGER|PROCEDURE|FUNCTION|EVENT|ALGORITHM|DEFINER)\\b");
  private static final Pattern NAMED_TABLES =
      Pattern.compile(
          "(?i)TRUNCATE\\b|REPAIR\\b|(CREATE|ALTER|DROP|RENAME)\\s(?!\\s*(DATABASE|SCHEMA)\\b)");

  private final String database;
  private final String text;

  /** {@code database} is the one that was in use. */
  LoggedStatement(String database, String sql) {
    this.database = database;
    Matcher lead = LEAD.matcher(sql);
    text = sql.substring(lead.lookingAt() ? lead.end() : 0).toLowerCase(Locale.ROOT);
  }

  boolean mayRename() {
    return NAMED_TABLES.matcher(text).lookingAt() && mentions("rename");
  }

  boolean mayChangeCatalog() {
    return !NO_CATALOG.matcher(text).lookingAt();
  }

  /** A statement that writes rows may reach any table, through a trigger or a view. */
  boolean mayChangeRows(TableName table) {
    return mayChangeCatalog()
        && !NO_ROWS.matcher(text).lookingAt()
        && (database.equalsIgnoreCase(table.database()) || mentions(table.database()))
        && (!NAMED_TABLES.matcher(text).lookingAt() || mentions(table.name()));
  }

  /** The text is in its client's character set, so only ASCII is sure to be recognised. */
  private boolean mentions(String name) {
    if (!name.matches("[ -~&&[^`\"]]*")) {
      return text.contains("``") || text.contains("\"") || !text.matches("\\p{ASCII}*+");
    }
    return Pattern.compile(
            "(?<![\\w$])" + Pattern.quote(name.toLowerCase(Locale.ROOT)) + "(?![\\w$])")
        .matcher(text)
        .find();
  }
}
