package matrixonewriter.config;

import static java.util.Arrays.asList;

import java.io.Serializable;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table's name without quotes, and its database where that is known. */
public final class TableName implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final String PART = "`(?:[^`]|``)++`|\"(?:[^\"]|\"\")++\"|[^.`]+";
  private static final Pattern QUALIFIED =
      Pattern.compile("(?:(" + PART + ")\\s*\\.\\s*)?(" + PART + ")");

  private final @Nullable String database;
  private final String name;

  public TableName(@Nullable String database, String name) {
    this.database = database;
    this.name = name;
  }

  /** Reads {@code t} or {@code db.t}, each part quoted or not. */
  public static TableName parse(String key, String written) {
    Matcher parts = QUALIFIED.matcher(written.trim());
    if (!parts.matches()) {
      throw new WriterException(key + " '" + written + "' is not a table name; write t or db.t");
    }
    return new TableName(
        parts.group(1) == null ? null : unquote(parts.group(1)), unquote(parts.group(2)));
  }

  /** Takes backticks or double quotes off a table's or a column's name. */
  public static String unquote(String written) {
    String name = written.trim();
    for (String quote : asList("`", "\"")) {
      if (name.length() > 2 && name.startsWith(quote) && name.endsWith(quote)) {
        String inner = name.substring(1, name.length() - 1);
        return inner.contains(quote) ? inner.replace(quote + quote, quote) : inner;
      }
    }
    return name;
  }

  /** This name, in {@code fallback} unless it has a database of its own. */
  public TableName orIn(@Nullable String fallback) {
    return database == null ? new TableName(fallback, name) : this;
  }

  public TableName sibling(String otherName) {
    return new TableName(database, otherName);
  }

  public String database() {
    if (database == null) {
      throw new WriterException(
          "table '" + name + "' has no database; name one in jdbcUrl, or write db." + name);
    }
    return database;
  }

  public String name() {
    return name;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TableName
        && name.equals(((TableName) other).name)
        && Objects.equals(database, ((TableName) other).database);
  }

  @Override
  public int hashCode() {
    return Objects.hash(database, name);
  }

  @Override
  public String toString() {
    return database == null ? name : database + "." + name;
  }
}
