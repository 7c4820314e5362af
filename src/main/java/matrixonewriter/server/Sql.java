package matrixonewriter.server;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.List;
import matrixonewriter.config.TableName;

/** Quoting. Every name reaches SQL through here. */
public final class Sql {

  private Sql() {}

  public static String name(String identifier) {
    // Java 8 compiles a regular expression for each replace.
    return "`" + (identifier.indexOf('`') < 0 ? identifier : identifier.replace("`", "``")) + "`";
  }

  public static String name(TableName table) {
    return name(table.database()) + "." + name(table.name());
  }

  /** For DDL, which takes no parameters. The session must not have NO_BACKSLASH_ESCAPES. */
  public static String literal(String text) {
    return new SqlBuffer().text(text).toString();
  }

  public static String names(List<String> identifiers) {
    return identifiers.stream().map(Sql::name).collect(joining(", "));
  }

  /** Joins {@code template} once for each name, with the quoted name in place of every %s. */
  public static String each(List<String> identifiers, String template, String separator) {
    return identifiers.stream()
        .map(identifier -> template.replace("%s", name(identifier)))
        .collect(joining(separator));
  }

  public static String repeat(String text, int count, String separator) {
    return String.join(separator, Collections.nCopies(count, text));
  }

  /** What follows a column that is to equal one of so many parameters. */
  public static String among(int parameters) {
    return parameters == 1 ? " = ?" : " IN (" + repeat("?", parameters, ", ") + ")";
  }
}
