package matrixonewriter.schema;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import matrixonewriter.config.TableName;
import org.jspecify.annotations.Nullable;

/** The text of SHOW CREATE TABLE, taken apart. It has what MatrixOne's information_schema lacks. */
public final class TableDefinition {
  private static final String ON_UPDATE = " ON UPDATE ";
  private static final String NAME = "(?:`(?:[^`]|``)++`|\"(?:[^\"]|\"\")++\")";
  private static final String STRING = "'(?:[^'\\\\]++|''|\\\\(?s:.))*+'";
  private static final String NAMES = "\\(((?:" + NAME + "[, ]*)+)\\)";
  private static final Pattern TOKEN = Pattern.compile(NAME + "|" + STRING + "|[(),]");
  private static final Pattern A_NAME = Pattern.compile(NAME);
  private static final Pattern A_STRING = Pattern.compile(STRING);
  private static final Pattern DETAILED_COLUMN =
      Pattern.compile(
          "(?i)("
              + NAME
              + ") ((?:enum|set)\\((?:"
              + STRING
              + ",?)++\\)|(?:float|double)\\(\\d+,\\d+\\))");
  private static final Pattern FOREIGN_KEY =
      Pattern.compile(
          "CONSTRAINT ("
              + NAME
              + ") FOREIGN KEY "
              + NAMES
              + " REFERENCES ("
              + NAME
              + "(?:\\."
              + NAME
              + ")?) ?"
              + NAMES
              + "(.*)");
  private static final Pattern UNIQUE_KEY =
      Pattern.compile(
          "(?i)(?:PRIMARY KEY|(UNIQUE) KEY(?: (" + NAME + "))?)(?: USING BTREE)? ?" + NAMES);
  private static final Pattern CHECK =
      Pattern.compile("(?s)CONSTRAINT (" + NAME + ") CHECK ?(\\(.*\\))");
  private static final Pattern INDEX =
      Pattern.compile(
          "(?is)(?:(?:PRIMARY |UNIQUE )?KEY|FULLTEXT(?: KEY)?)(?: " + NAME + ")?[ A-Z]*(\\(.*)");
  private static final Pattern NEXT_NUMBER = Pattern.compile("^[^']* AUTO_INCREMENT=(\\d+)");
  private static final Pattern PARTITIONING =
      Pattern.compile("(?is)(?:/\\*!\\d+ )?partition by .*");

  /** The allow-list. In these outlines N stands for any name and S for any string. */
  private static final Pattern PLAIN_CLAUSE =
      Pattern.compile(
          "(?i)N [a-z0-9]+(\\([\\d,S ]+\\))?( unsigned| zerofill| CHARACTER SET \\w+| COLLATE \\w+"
              + "| NOT NULL| NULL| AUTO_INCREMENT| COMMENT S"
              + "| (DEFAULT|ON UPDATE) (b?S|[-+.\\w]+(\\(\\d?\\))?|\\((-[\\d.]+|\\w+\\(\\))\\)))*+"
              + "|(PRIMARY KEY|(UNIQUE )?KEY( N)?)( USING BTREE)? ?\\(N(, ?N)*+\\)( USING BTREE| COMMENT S)*+"
              + "|CONSTRAINT N FOREIGN KEY \\([N, ]+\\) REFERENCES N(\\.N)? ?\\([N, ]+\\)"
              + "( ON (DELETE|UPDATE) (CASCADE|RESTRICT|SET[ _]NULL|NO[ _]ACTION))*+");

  private static final Pattern PLAIN_OPTIONS =
      Pattern.compile(
          "(?i)( ?(COMMENT=S|CLUSTER BY \\([N, ]+\\)|ENGINE=InnoDB|AUTO_INCREMENT=\\d+"
              + "|DEFAULT CHARSET=\\w+|COLLATE=\\w+|ROW_FORMAT=\\w+))*+");

  private static final int SHOWN_LENGTH = 80;

  /** The columns, keys and constraints between the outer brackets. */
  private final List<String> clauses = new ArrayList<>();

  private final String head;
  private final String options;

  public TableDefinition(String text) {
    int depth = 0;
    int open = 0;
    int start = 0;
    for (Matcher token = TOKEN.matcher(text); (depth > 0 || start == 0) && token.find(); ) {
      char first = text.charAt(token.start());
      depth += first == '(' ? 1 : first == ')' ? -1 : 0;
      if (first == '(' && depth == 1) {
        open = token.start();
        start = token.end();
      } else if ((first == ',' && depth == 1) || (first == ')' && depth == 0)) {
        clauses.add(text.substring(start, token.start()).trim());
        start = token.end();
      }
    }
    head = text.substring(0, open).trim();
    options = text.substring(start).trim();
  }

  /** The first part that is not on the allow-list, or null. Strings in it are left out. */
  public @Nullable String unusualClause() {
    if (!outline(head).equals("CREATE TABLE N")) {
      return shown(head);
    }
    for (String clause : clauses) {
      if (!PLAIN_CLAUSE.matcher(outline(clause)).matches()) {
        return shown(clause);
      }
    }
    return PLAIN_OPTIONS.matcher(outline(options)).matches() ? null : shown(options);
  }

  private static String outline(String sql) {
    StringBuffer outline = new StringBuffer();
    Matcher token = TOKEN.matcher(sql);
    while (token.find()) {
      char first = sql.charAt(token.start());
      token.appendReplacement(
          outline, token.end() - token.start() == 1 ? "$0" : first == '\'' ? "S" : "N");
    }
    return token.appendTail(outline).toString();
  }

  private static String shown(String sql) {
    String line = A_STRING.matcher(sql).replaceAll("'...'").replaceAll("[\\s\\p{Cntrl}]+", " ");
    return line.length() > SHOWN_LENGTH ? line.substring(0, SHOWN_LENGTH) + "..." : line;
  }

  /** The full types of ENUM, SET and fixed-scale floating columns, by lower-case name. */
  public Map<String, String> fullTypes() {
    Map<String, String> types = new HashMap<>();
    for (Matcher column : matching(DETAILED_COLUMN)) {
      types.put(TableName.unquote(column.group(1)).toLowerCase(Locale.ROOT), column.group(2));
    }
    return types;
  }

  /**
   * The primary key first. Only a definition with no {@link #unusualClause} is sure to show all.
   */
  public List<Index> uniqueKeys() {
    List<Index> keys = new ArrayList<>();
    for (Matcher key : matching(UNIQUE_KEY)) {
      List<String> columns = names(key.group(3));
      if (key.group(1) == null) {
        keys.add(0, new Index(Index.PRIMARY, columns));
      } else {
        keys.add(
            new Index(
                key.group(2) == null ? columns.get(0) : TableName.unquote(key.group(2)), columns));
      }
    }
    return keys;
  }

  public List<ForeignKey> foreignKeys(TableName child) {
    List<ForeignKey> keys = new ArrayList<>();
    for (Matcher key : matching(FOREIGN_KEY)) {
      TableName parent = TableName.parse("parent table", key.group(3)).orIn(child.database());
      keys.add(
          new ForeignKey(
              TableName.unquote(key.group(1)),
              names(key.group(2)),
              parent,
              names(key.group(4)),
              rule(key.group(5), "DELETE"),
              rule(key.group(5), "UPDATE")));
    }
    return keys;
  }

  private static ForeignKey.Rule rule(String rules, String event) {
    Matcher rule =
        Pattern.compile("ON " + event + " (CASCADE|SET[ _](NULL|DEFAULT))").matcher(rules);
    return rule.find() ? ForeignKey.Rule.of(rule.group(1)) : ForeignKey.Rule.RESTRICT;
  }

  /** Each enforced CHECK, without its name, which need not be free in another table. */
  public List<String> checks() {
    return namedChecks().stream().map(check -> "CHECK " + check.condition).collect(toList());
  }

  /** Each enforced CHECK that is a clause of its own. */
  public List<Check> namedChecks() {
    return matching(CHECK).stream()
        .filter(check -> !check.group().contains("NOT ENFORCED") && check.matches())
        .map(check -> new Check(TableName.unquote(check.group(1)), check.group(2), ""))
        .collect(toList());
  }

  /** Whether some key or index starts with these columns. */
  public boolean hasIndexOn(List<String> columns) {
    String wanted = String.join("\0", columns).toLowerCase(Locale.ROOT) + "\0";
    return matching(INDEX).stream()
        .anyMatch(index ->
            (String.join("\0", names(index.group(1))) + "\0")
                .toLowerCase(Locale.ROOT)
                .startsWith(wanted));
  }

  /** MySQL's next AUTO_INCREMENT value. */
  public BigInteger nextNumber() {
    Matcher next = NEXT_NUMBER.matcher(options);
    return next.find() ? new BigInteger(next.group(1)) : BigInteger.ONE;
  }

  /** The clauses of the column, the key or the constraint that has this name. */
  public List<String> clausesOf(String name) {
    return clauses.stream().filter(clause -> names(clause).indexOf(name) == 0).collect(toList());
  }

  /** What follows the name in CREATE TABLE, with these checks for its own, and no foreign key. */
  public String withChecks(List<String> checkClauses) {
    return Stream.concat(
            clauses.stream()
                .filter(clause ->
                    !CHECK.matcher(clause).matches() && !FOREIGN_KEY.matcher(clause).matches()),
            checkClauses.stream())
        .collect(joining(", ", " (", ") " + options));
  }

  /** What the brackets after a keyword such as DEFAULT hold in a column's clause, or null. */
  public static @Nullable String bracketedAfter(String keyword, String clause) {
    int depth = 0;
    int start = -1;
    for (Matcher token = TOKEN.matcher(clause); token.find(); ) {
      char first = clause.charAt(token.start());
      if (first == '('
          && depth++ == 0
          && clause.substring(0, token.start()).endsWith(" " + keyword + " ")) {
        start = token.end();
      } else if (first == ')' && --depth == 0 && start >= 0) {
        return clause.substring(start, token.start());
      }
    }
    return null;
  }

  /** The PARTITION BY clause, or null. */
  public @Nullable String partitioning() {
    Matcher clause = PARTITIONING.matcher(options);
    return clause.find() && outline(options).toLowerCase(Locale.ROOT).contains("partition by")
        ? clause.group()
        : null;
  }

  /** A column's definition, by lower-case name. */
  public Map<String, String> columnClauses() {
    Map<String, String> columns = new HashMap<>();
    for (String clause : clauses) {
      Matcher name = A_NAME.matcher(clause);
      if (name.lookingAt()) {
        columns.put(TableName.unquote(name.group()).toLowerCase(Locale.ROOT), clause);
      }
    }
    return columns;
  }

  /**
   * The lower-case names of the columns with ON UPDATE, which MatrixOne's catalog does not show.
   */
  public Set<String> setOnUpdate() {
    Map<String, String> columns = columnClauses();
    columns
        .values()
        .removeIf(clause -> !clause.contains(ON_UPDATE) || !outline(clause).contains(ON_UPDATE));
    return columns.keySet();
  }

  private List<Matcher> matching(Pattern start) {
    return clauses.stream().map(start::matcher).filter(Matcher::lookingAt).collect(toList());
  }

  private static List<String> names(String sql) {
    List<String> names = new ArrayList<>();
    for (Matcher name = A_NAME.matcher(sql); name.find(); ) {
      names.add(TableName.unquote(name.group()));
    }
    return names;
  }

  public static boolean isString(String sql) {
    return A_STRING.matcher(sql).matches();
  }

  /** The values of the string literals in a piece of SQL. */
  public static List<String> strings(String sql) {
    List<String> values = new ArrayList<>();
    for (Matcher literal = A_STRING.matcher(sql); literal.find(); ) {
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
