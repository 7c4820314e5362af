package matrixonewriter.source.postgres;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static matrixonewriter.schema.TypeKind.ARRAY;
import static matrixonewriter.schema.TypeKind.BLOB;
import static matrixonewriter.schema.TypeKind.BOOLEAN;
import static matrixonewriter.schema.TypeKind.CHAR;
import static matrixonewriter.schema.TypeKind.DATE;
import static matrixonewriter.schema.TypeKind.DATETIME;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.DOUBLE;
import static matrixonewriter.schema.TypeKind.ENUM;
import static matrixonewriter.schema.TypeKind.FLOAT;
import static matrixonewriter.schema.TypeKind.INSTANT;
import static matrixonewriter.schema.TypeKind.INTEGER;
import static matrixonewriter.schema.TypeKind.JSON;
import static matrixonewriter.schema.TypeKind.OTHER;
import static matrixonewriter.schema.TypeKind.TEXT;
import static matrixonewriter.schema.TypeKind.TIME;
import static matrixonewriter.schema.TypeKind.UNSIZED_DECIMAL;
import static matrixonewriter.schema.TypeKind.VARCHAR;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.TypeKind;
import matrixonewriter.translate.Masks;
import matrixonewriter.translate.Syntax;
import matrixonewriter.translate.Term;
import matrixonewriter.translate.Untranslatable;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's expressions. Only what means the same in the target is translated. */
final class PostgresSyntax implements Syntax {
  private static final String QUOTED = "\"(?:[^\"]|\"\")++\"";

  /** The catalog prints keywords in upper case, so any other bare word is a name. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "'(?<string>(?:[^']++|'')*+)'(?:::text\\b(?!\\[))?"
              + "|::(?<type>(?:"
              + QUOTED
              + "|[\\w.]| varying| precision| with(?:out)? time zone|\\([\\d,]+\\))++(?:\\[])*)"
              + "|(?<name>"
              + QUOTED
              + "|\\bVALUE\\b|\\b(?!true\\b|false\\b)[a-z_]\\w*+(?!\\())"
              + "|(?<like>!?~~\\*?)|\\b(?:ANY|ALL) (?=\\(+ARRAY)");

  private static final Pattern INTERVAL =
      Pattern.compile("(-?\\d+) (year|mon|day)s?|(\\d+):(\\d\\d):(\\d\\d)");

  private static final List<String> UNITS = asList("year", "month", "day", "hour");
  private static final List<String> UNIT_STARTS =
      asList("%Y-01-01", "%Y-%m-01", "%Y-%m-%d", "%Y-%m-%d %H:00:00");

  @Override
  public String mask(String sql, Masks masks) {
    return Masks.replace(
        TOKEN,
        sql,
        token -> {
          if (token.group("string") != null) {
            return masks.string(token.group("string").replace("''", "'"));
          }
          if (token.group("type") != null) {
            return "::" + masks.type(token.group("type"));
          }
          if (token.group("name") != null) {
            return masks.name(TableName.unquote(token.group()));
          }
          if (token.group("like") != null) {
            return (token.group().startsWith("!") ? "NOT " : "")
                + (token.group().endsWith("*") ? "ILIKE" : "LIKE");
          }
          return token.group().trim() + "_OF";
        });
  }

  @Override
  public Term call(String function, List<Term> arguments) {
    if (function.matches("(.*\\.)?(gen_random_uuid|uuid_generate_v[14](mc)?|uuidv[47])")) {
      return Term.of("UUID()", TypeKind.UUID);
    }
    if (arguments.stream().anyMatch(argument -> argument.is(ARRAY, JSON, BLOB))
        && !function.equals("count")) {
      throw Untranslatable.uses("the function " + function + " of an array, a document or bytes");
    }
    if (function.matches(
        "now|current_timestamp|localtimestamp|(clock|statement|transaction)_timestamp")) {
      return Term.of("CURRENT_TIMESTAMP(6)", TypeKind.INSTANT);
    }
    TypeKind first = arguments.isEmpty() ? TypeKind.OTHER : arguments.get(0).kind;
    if (function.matches("lower|upper|replace|reverse|md5|left|right|[lr]pad|repeat")) {
      return Term.call(function, TypeKind.TEXT, arguments);
    }
    if (function.matches("coalesce|nullif|abs|sign|mod|min|max|sum|lag|lead")) {
      return Term.call(function, first, arguments);
    }
    if (function.matches("ceil|ceiling|floor|sqrt|power|avg")
        || (function.equals("round") && first != TypeKind.DOUBLE)) {
      return Term.call(function, TypeKind.DECIMAL, arguments);
    }
    if (function.matches("count|row_number|rank|dense_rank|char_length|octet_length")) {
      return Term.call(function, TypeKind.INTEGER, arguments);
    }
    return renamed(function, arguments);
  }

  private static Term renamed(String function, List<Term> arguments) {
    if (function.matches("length|character_length")) {
      return Term.call("CHAR_LENGTH", TypeKind.INTEGER, arguments);
    }
    if (function.matches("[blr]trim") && arguments.size() == 1) {
      return Term.call(function.replace("b", ""), TypeKind.TEXT, arguments);
    }
    // With text for its second argument it takes a pattern.
    if (function.matches("substr(ing)?") && arguments.size() > 1 && arguments.get(1).is(INTEGER)) {
      return Term.call("SUBSTRING", TypeKind.TEXT, arguments);
    }
    if (function.equals("concat")
        || (function.equals("concat_ws") && arguments.get(0).text != null)) {
      List<Term> parts = new ArrayList<>(arguments);
      if (function.equals("concat")) {
        parts.add(0, Term.literal(""));
      }
      // Both skip a NULL. MatrixOne 3 gives NULL where all parts are.
      return Term.call(
          "COALESCE",
          TypeKind.TEXT,
          asList(Term.call("CONCAT_WS", TypeKind.TEXT, parts), Term.literal("")));
    }
    if (function.equals("timezone")
        && "utc".equalsIgnoreCase(arguments.get(0).text)
        && arguments.get(1).sql.matches("\\(*CURRENT_TIMESTAMP\\(6\\)+")) {
      return Term.of("UTC_TIMESTAMP(6)", TypeKind.DATETIME);
    }
    if (function.matches("current_date|date")) {
      return Term.call(function, TypeKind.DATE, arguments);
    }
    if (function.matches("current_time|localtime")) {
      return Term.of("CURRENT_TIME(6)", TypeKind.TIME);
    }
    int unit =
        function.equals("date_trunc") && arguments.size() == 2
            ? UNITS.indexOf(String.valueOf(arguments.get(0).text))
            : -1;
    if (unit >= 0) {
      return cast(
          Term.call(
              "DATE_FORMAT",
              TypeKind.TEXT,
              asList(arguments.get(1), Term.literal(UNIT_STARTS.get(unit)))),
          "DATETIME",
          TypeKind.DATETIME);
    }
    if (function.equals("random") && arguments.isEmpty()) {
      return Term.of("RAND()", TypeKind.DOUBLE);
    }
    throw Untranslatable.uses("the function " + function);
  }

  @Override
  public Term cast(Term operand, String declared) {
    DataType type = PostgresTypes.ofCast(declared);
    Term cast = operand.text == null ? convert(operand, type) : constant(operand.text, type);
    if (cast == null) {
      throw Untranslatable.uses("a cast to " + declared);
    }
    return cast;
  }

  private static @Nullable Term constant(String text, DataType type) {
    if (type.is(INTEGER, DECIMAL, UNSIZED_DECIMAL, FLOAT, DOUBLE)) {
      return text.matches("-?[\\d.]+")
          ? Term.portable("(" + text + ")", type.kind, emptyList())
          : null;
    }
    if (type.isDated() || type.is(TIME)) {
      return text.matches("[-\\d :.]+(\\+00)?")
          ? Term.literal(text.replace("+00", "")).as(type.kind)
          : null;
    }
    if (PostgresTypes.isInterval(type)) {
      return interval(text);
    }
    return type.is(CHAR, VARCHAR, TEXT, OTHER, TypeKind.UUID) ? Term.literal(text) : null;
  }

  private static @Nullable Term interval(String text) {
    Matcher parts = INTERVAL.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    String length =
        parts.group(1) == null
            ? (Long.parseLong(parts.group(3)) * 60 + Long.parseLong(parts.group(4))) * 60
                + Long.parseLong(parts.group(5))
                + " second"
            : parts.group(1) + " " + parts.group(2).replace("mon", "month");
    return Term.of("INTERVAL " + length, TypeKind.OTHER);
  }

  private static @Nullable Term convert(Term operand, DataType type) {
    boolean number = operand.is(INTEGER, DECIMAL, UNSIZED_DECIMAL, FLOAT, DOUBLE);
    if (operand.kind == type.kind ? !type.is(DECIMAL, VARCHAR, CHAR) : operand.sql.equals("NULL")) {
      return operand.as(type.kind);
    }
    if (type.is(TEXT) || (type.is(VARCHAR, CHAR) && type.size < 0)) {
      return operand.is(CHAR, VARCHAR, TEXT, ENUM, OTHER)
          ? operand.as(TypeKind.TEXT)
          : operand.is(INTEGER, DATE, TypeKind.UUID) ? cast(operand, "CHAR", TypeKind.TEXT) : null;
    }
    if (type.is(INTEGER) && operand.is(BOOLEAN, DECIMAL, UNSIZED_DECIMAL)) {
      return cast(operand, "SIGNED", type.kind);
    }
    if (number && type.is(DECIMAL, DOUBLE)) {
      return cast(
          operand,
          type.is(DOUBLE) ? "DOUBLE" : "DECIMAL(" + type.size + "," + type.scale + ")",
          type.kind);
    }
    if (type.isDated() && operand.is(DATE, DATETIME, INSTANT)) {
      return cast(operand, type.is(DATE) ? "DATE" : "DATETIME(6)", type.kind);
    }
    return number && type.is(UNSIZED_DECIMAL) ? operand.as(TypeKind.DECIMAL) : null;
  }

  private static Term cast(Term operand, String type, TypeKind kind) {
    return Term.of("CAST(" + operand.sql + " AS " + type + ")", kind);
  }

  @Override
  public Term operate(Term left, String operator, Term right) {
    List<Term> both = asList(left, right);
    if (operator.equals("||")
        && both.stream().allMatch(term -> term.is(TEXT, VARCHAR, CHAR, INTEGER, OTHER))
        && both.stream().anyMatch(term -> term.is(TEXT))) {
      return Term.call("CONCAT", TypeKind.TEXT, both);
    }
    String sql = left.sql + " " + operator + " " + right.sql;
    if (left.is(DATE, DATETIME, INSTANT)
        && operator.matches("[-+]")
        && (right.sql.startsWith("INTERVAL ") || right.is(INTEGER))) {
      return Term.of(
          right.is(INTEGER) ? left.sql + " " + operator + " INTERVAL " + right.sql + " DAY" : sql,
          left.kind);
    }
    if (!both.stream()
        .allMatch(term -> term.is(INTEGER, DECIMAL, UNSIZED_DECIMAL, FLOAT, DOUBLE))) {
      throw Untranslatable.uses(
          "the operator " + operator + " on " + left.sql + " and " + right.sql);
    }
    TypeKind kind = left.is(INTEGER) ? right.kind : left.kind;
    if (operator.equals("/") && kind == TypeKind.INTEGER) {
      return Term.of(left.sql + " DIV " + right.sql, kind);
    }
    return operator.matches("[-+*]") ? Term.portable(sql, kind, both) : Term.of(sql, kind);
  }
}
