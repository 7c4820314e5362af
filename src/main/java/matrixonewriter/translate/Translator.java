package matrixonewriter.translate;

import java.util.concurrent.ExecutorService;
import matrixonewriter.server.Threads;
import net.sf.jsqlparser.JSQLParserException;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;

/**
 * Translates one piece of a source's SQL. It writes only what it knows, so anything else is {@link
 * Untranslatable} and never passes through unread.
 */
public final class Translator {
  /** Deep brackets can take the parser a time that doubles with each. */
  private static final int PARSE_MILLIS = 3000;

  private Translator() {}

  public static Term expression(String sql, Syntax syntax, Scope scope) {
    Masks masks = new Masks();
    Select parsed = parse("SELECT 1 FROM t WHERE (" + syntax.mask(sql, masks) + ")");
    return new Expressions(syntax, scope, masks).of(((PlainSelect) parsed).getWhere());
  }

  public static String query(String sql, Syntax syntax, Scope scope) {
    Masks masks = new Masks();
    Select parsed = parse(syntax.mask(sql, masks));
    return new Expressions(syntax, scope, masks).queries.of(parsed);
  }

  private static Select parse(String sql) {
    ExecutorService thread = Threads.pool("parser");
    try {
      Statement parsed =
          CCJSqlParserUtil.parse(sql, thread, parser -> parser.withTimeOut(PARSE_MILLIS));
      if (parsed instanceof Select) {
        return (Select) parsed;
      }
    } catch (JSQLParserException e) {
      throw unknownSyntax();
    } finally {
      thread.shutdown();
    }
    throw unknownSyntax();
  }

  static Untranslatable unknownSyntax() {
    return Untranslatable.uses("SQL that has no translation");
  }
}
