package matrixonewriter.server;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.config.TableName;

/** Reads from SHOW CREATE TABLE what MatrixOne's information_schema lacks. */
final class TableDefinition {
  private static final String NAME = "(?:`(?:[^`]|``)++`|\"(?:[^\"]|\"\")++\")";
  private static final String STRING = "'(?:[^'\\\\]++|''|\\\\.)*+'";
  private static final String NAMES = "\\(((?:" + NAME + "[, ]*)+)\\)";
  private static final Pattern COLUMN =
      Pattern.compile(
          "(?im)^\\s+("
              + NAME
              + ") ((?:enum|set)\\((?:"
              + STRING
              + ",?)++\\)|(?:float|double)\\(\\d+,\\d+\\))");
  private static final Pattern FOREIGN_KEY =
      Pattern.compile(
          "(?m)^\\s+CONSTRAINT "
              + NAME
              + " FOREIGN KEY "
              + NAMES
              + " REFERENCES ("
              + NAME
              + "(?:\\."
              + NAME
              + ")?) ?"
              + NAMES);

  private final String text;

  TableDefinition(String text) {
    this.text = text;
  }

  /** The full types of ENUM, SET and fixed-scale floating columns, by lower-case name. */
  Map<String, String> fullTypes() {
    Map<String, String> types = new HashMap<>();
    for (Matcher column = COLUMN.matcher(text); column.find(); ) {
      types.put(TableName.unquote(column.group(1)).toLowerCase(Locale.ROOT), column.group(2));
    }
    return types;
  }

  List<Table.ForeignKey> foreignKeys(TableName child) {
    List<Table.ForeignKey> keys = new ArrayList<>();
    for (Matcher key = FOREIGN_KEY.matcher(text); key.find(); ) {
      TableName parent = TableName.parse("parent table", key.group(2)).orIn(child.database());
      keys.add(new Table.ForeignKey(names(key.group(1)), parent, names(key.group(3))));
    }
    return keys;
  }

  private static List<String> names(String list) {
    List<String> names = new ArrayList<>();
    for (Matcher name = Pattern.compile(NAME).matcher(list); name.find(); ) {
      names.add(TableName.unquote(name.group()));
    }
    return names;
  }

  static boolean isString(String sql) {
    return sql.matches(STRING);
  }

  /** The values of the string literals in a piece of SQL. */
  static List<String> strings(String sql) {
    List<String> values = new ArrayList<>();
    for (Matcher literal = Pattern.compile(STRING).matcher(sql); literal.find(); ) {
      StringBuilder value = new StringBuilder();
      for (int at = literal.start() + 1; at < literal.end() - 1; at++) {
        char next = sql.charAt(at);
        if (next == '\\' || next == '\'') {
          next = sql.charAt(++at);
          int control = "0nrtbZ".indexOf(next);
          next = control < 0 ? next : "\0\n\r\t\b\032".charAt(control);
        }
        value.append(next);
      }
      values.add(value.toString());
    }
    return values;
  }
}
