package matrixonewriter.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the user's SQL does, as far as the first word of each statement tells. */
final class Statements {
  /** Not one that starts with an exclamation mark: the server runs what is in that. */
  private static final String COMMENT = "/\\*(?!!)(?s:.*?)\\*/|(?:--\\s|#)[^\\n]*";

  private static final String QUOTED =
      "'(?:[^'\\\\]++|\\\\(?s:.))*+'|\"(?:[^\"\\\\]++|\\\\(?s:.))*+\"|`[^`]*+`";
  private static final Pattern TOKEN = Pattern.compile(COMMENT + "|" + QUOTED + "|;");
  private static final Pattern VERB = Pattern.compile("(?:\\s|/\\*!\\d*|" + COMMENT + ")*+(\\w*)");
  private static final String TABLE = "((?:`[^`]*+`|[^\\s`,;/#])++)(?:\\s|" + COMMENT + ")*+";
  private static final Pattern EMPTYING =
      Pattern.compile("(?i)(?:truncate\\s+(?:table\\s+)?|delete\\s+from\\s+)" + TABLE);

  private Statements() {}

  /** The statements of a list whose items may each hold several, split by semicolons. */
  static List<String> split(List<String> items) {
    List<String> statements = new ArrayList<>();
    for (String item : items) {
      int start = 0;
      for (Matcher token = TOKEN.matcher(item); token.find(); ) {
        if (token.group().equals(";")) {
          statements.add(item.substring(start, token.start()));
          start = token.end();
        }
      }
      statements.add(item.substring(start));
    }
    statements.removeIf(statement -> verb(statement).isEmpty());
    return statements;
  }

  /** The first word, in lower case. */
  static String verb(String statement) {
    Matcher verb = VERB.matcher(statement);
    return verb.lookingAt() ? verb.group(1).toLowerCase(Locale.ROOT) : "";
  }

  static boolean mayChangeTables(List<String> items) {
    return split(items).stream()
        .anyMatch(statement -> verb(statement).matches("create|drop|alter|rename|call|execute"));
  }

  static boolean removesRows(String statement) {
    return verb(statement).matches("delete|truncate")
        || (verb(statement).equals("with") && bare(statement).matches("(?is).*\\)\\s*delete\\b.*"));
  }

  /** Whether later statements of the same session may depend on this one having run there. */
  static boolean setsSession(String statement) {
    return verb(statement).matches("set|use|call|prepare|execute|do|select|with")
        || bare(statement).matches("(?is).*(@(?!table)|\\btemporary\\b).*");
  }

  /** Without comments and quoted text. */
  private static String bare(String statement) {
    return TOKEN.matcher(statement).replaceAll(" ");
  }

  /**
   * TRUNCATE commits at once on MySQL. On MatrixOne it drops the table's grants and sequence, as
   * does a DELETE without WHERE.
   */
  static String keepingTable(String statement) {
    Matcher verb = VERB.matcher(statement);
    // The end of a comment that the server runs would be cut off.
    boolean plain = verb.lookingAt() && !statement.contains("/*!");
    Matcher emptying = EMPTYING.matcher(plain ? statement.substring(verb.start(1)) : "");
    return emptying.matches() ? "DELETE FROM " + emptying.group(1) + " WHERE 1 = 1" : statement;
  }
}
