package matrixonewriter.server;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import matrixonewriter.config.TableName;
import org.jspecify.annotations.Nullable;

/** Quoting. Every name reaches SQL through here, and every value as a parameter or load data. */
public final class Sql {
  /** For queries of a catalog. */
  public static final int TABLES_IN_ONE_QUERY = 200;

  private Sql() {}

  public static String name(String identifier) {
    return "`" + identifier.replace("`", "``") + "`";
  }

  public static String name(TableName table) {
    return name(table.database()) + "." + name(table.name());
  }

  public static String names(List<String> identifiers) {
    return each(identifiers, "%s", ", ");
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

  /**
   * Parts a catalog's rows by their last value, the table. A lone table gets all, however the
   * server spells it.
   */
  public static <T extends @Nullable String> Map<String, List<List<T>>> byTable(
      List<String> tables, List<List<T>> rows) {
    Map<String, List<List<T>>> groups = new HashMap<>();
    for (List<T> row : rows) {
      groups
          .computeIfAbsent(
              tables.size() == 1 ? tables.get(0) : String.valueOf(row.get(row.size() - 1)),
              table -> new ArrayList<>())
          .add(row);
    }
    return groups;
  }
}
