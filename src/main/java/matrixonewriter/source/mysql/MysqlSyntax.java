package matrixonewriter.source.mysql;

import static java.util.Arrays.asList;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.INTEGER;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.MysqlTypes;
import matrixonewriter.schema.TableDefinition;
import matrixonewriter.schema.TypeKind;
import matrixonewriter.translate.Masks;
import matrixonewriter.translate.Syntax;
import matrixonewriter.translate.Term;
import matrixonewriter.translate.Untranslatable;

/** The target speaks MySQL's SQL, so most of it stays, and the server judges the functions. */
final class MysqlSyntax implements Syntax {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<name>`(?:[^`]|``)++`)|(?:\\b_[a-z0-9]+ ?)?(?<string>'(?:[^'\\\\]++|''|\\\\(?s:.))*+')"
              + "|(?<type>(?<= as )(?:char|decimal|(?:un)?signed|date|datetime|time|double|float|binary|json)\\b(?:\\([\\d,]+\\))?)(?: charset \\w+)?"
              + "|<=>");

  @Override
  public String mask(String sql, Masks masks) {
    return Masks.replace(
        TOKEN,
        sql,
        token -> {
          if (token.group("name") != null) {
            return masks.name(TableName.unquote(token.group()));
          }
          if (token.group("string") != null) {
            return masks.string(TableDefinition.strings(token.group("string")).get(0));
          }
          return token.group("type") == null
              ? " IS NOT DISTINCT FROM "
              : masks.type(token.group("type"));
        });
  }

  @Override
  public Term call(String function, List<Term> arguments) {
    if (!function.matches("\\w+")) {
      throw Untranslatable.uses("the function " + function);
    }
    if (function.equals("concat") && arguments.size() == 1) {
      // MatrixOne wants two arguments.
      return call(function, asList(arguments.get(0), Term.literal("")));
    }
    return Term.call(function, function.equals("uuid") ? TypeKind.UUID : TypeKind.OTHER, arguments);
  }

  @Override
  public Term cast(Term operand, String type) {
    if (!type.matches("[\\w (),]+")) {
      throw Untranslatable.uses("a cast to " + type);
    }
    // MatrixOne refuses a longer text, where MySQL cuts it.
    Matcher cut = Pattern.compile("char\\((\\d+)\\)").matcher(type);
    return Term.of(
        cut.matches()
            ? "LEFT(CAST(" + operand.sql + " AS CHAR), " + cut.group(1) + ")"
            : "CAST(" + operand.sql + " AS " + type + ")",
        MysqlTypes.parse(type).kind);
  }

  @Override
  public Term operate(Term left, String operator, Term right) {
    // MySQL computes in 64 bits, and MatrixOne in those of the two columns.
    boolean narrow =
        operator.matches("[-+*]")
            && left.is(INTEGER)
            && right.is(INTEGER)
            && !right.sql.matches("\\d+")
            && !left.sql.matches("\\d+");
    String sql =
        (narrow ? "CAST(" + left.sql + " AS SIGNED)" : left.sql) + " " + operator + " " + right.sql;
    return operator.matches("[-+*]") && left.is(INTEGER, DECIMAL) && right.is(INTEGER, DECIMAL)
        ? Term.portable(sql, TypeKind.DECIMAL, asList(left, right))
        : Term.of(sql, TypeKind.OTHER);
  }
}
