package matrixonewriter.server;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.Index;
import matrixonewriter.schema.MysqlTypes;
import matrixonewriter.schema.TableDefinition;
import org.jspecify.annotations.Nullable;

/** Reads the rows of information_schema.columns and of SHOW INDEX. */
final class CatalogRows {

  private static final Pattern PREFIX_LENGTHS = Pattern.compile("\"prefix_lengths\":\"([^\"]*)\"");

  private static final Pattern LABELS = Pattern.compile("(?s)^(ENUM|SET)\\(.*");
  private static final Pattern NO_SIZE = Pattern.compile("^(?!CHAR|VAR|BINARY)([A-Z ]+)\\(0\\)");

  private CatalogRows() {}

  /** The select list for {@link #columns}. */
  static String columnFields(Dialect dialect) {
    return "column_name, "
        + dialect.columnTypeSql()
        + ", is_nullable, extra, column_default, collation_name";
  }

  /** {@code fullTypes} holds what information_schema leaves out, by lower-case name. */
  static List<Column> columns(
      List<List<@Nullable String>> rows, Map<String, String> fullTypes, Dialect dialect) {
    return rows.stream()
        .filter(row -> !text(row, 0).startsWith("__mo_"))
        .map(row -> column(row, fullTypes, dialect.has(Trait.CATALOG_LACKS_DETAIL)))
        .collect(toList());
  }

  /** From a row that starts with a column's name and type. */
  static Column typedName(List<@Nullable String> row) {
    return Column.of(text(row, 0), MysqlTypes.parse(text(row, 1)));
  }

  private static Column column(
      List<@Nullable String> row, Map<String, String> fullTypes, boolean lacksDetail) {
    String name = text(row, 0);
    String type = text(row, 1);
    String extra = text(row, 3).toLowerCase(Locale.ROOT);
    String given = row.get(4);
    boolean computed = extra.contains("generated");
    if (lacksDetail) {
      // Labels come without escapes there, so they count only from the table's definition.
      type =
          fullTypes.getOrDefault(
              name.toLowerCase(Locale.ROOT),
              NO_SIZE.matcher(LABELS.matcher(type).replaceFirst("$1")).replaceFirst("$1"));
      if (given == null || given.equalsIgnoreCase("null")) {
        given = null;
      } else if (TableDefinition.isString(given)) {
        given = TableDefinition.strings(given).get(0);
      } else if (given.matches("\\(-[\\d.]+\\)")) {
        given = given.substring(1, given.length() - 1);
      } else {
        computed = !given.matches("(?i)-?[\\d.]+|true|false");
      }
    }
    return Column.builder(name, MysqlTypes.parse(type))
        .nullable(text(row, 2).equals("YES"))
        .extra(extra)
        .defaultValue(computed ? null : given)
        .defaultExpression(computed ? String.valueOf(given) : null)
        .collation(lacksDetail ? null : row.get(5))
        .build();
  }

  static List<Index> uniqueKeys(List<List<@Nullable String>> indexRows) {
    Map<String, Map<Integer, List<@Nullable String>>> parts = new LinkedHashMap<>();
    for (List<@Nullable String> row : indexRows) {
      if (text(row, 1).equals("0") && !text(row, 4).startsWith("__mo_")) {
        parts
            .computeIfAbsent(text(row, 2), key -> new TreeMap<>())
            .put(Integer.parseInt(text(row, 3)), row);
      }
    }
    List<Index> keys = new ArrayList<>();
    parts.forEach((name, rows) ->
        keys.add(
            new Index(
                name,
                rows.values().stream().map(row -> text(row, 4)).collect(toList()),
                rows.values().stream().map(CatalogRows::prefix).collect(toList()))));
    // A part without a name is one of MySQL's expressions; that server checks such a key itself.
    keys.removeIf(key -> key.columns.contains(""));
    keys.sort(Comparator.comparing(key -> !key.isPrimary()));
    return keys;
  }

  /** MySQL gives the length as Sub_part, and MatrixOne among the index's parameters. */
  static int prefix(List<@Nullable String> indexRow) {
    Matcher lengths = PREFIX_LENGTHS.matcher(indexRow.size() > 13 ? text(indexRow, 13) : "");
    Matcher own =
        Pattern.compile("(?i)(?:^|,)" + Pattern.quote(text(indexRow, 4)) + ":(\\d+)")
            .matcher(lengths.find() ? lengths.group(1) : "");
    if (own.find()) {
      return Integer.parseInt(own.group(1));
    }
    return text(indexRow, 7).matches("\\d+") ? Integer.parseInt(text(indexRow, 7)) : 0;
  }

  static boolean isSpecialIndex(List<@Nullable String> indexRow) {
    return !text(indexRow, 10).matches("(?i)|btree");
  }

  static String text(List<@Nullable String> row, int index) {
    return Objects.toString(row.get(index), "");
  }
}
