package matrixonewriter.ddl;

import static matrixonewriter.schema.TypeKind.CHAR;
import static matrixonewriter.schema.TypeKind.DATETIME;
import static matrixonewriter.schema.TypeKind.ENUM;
import static matrixonewriter.schema.TypeKind.INSTANT;
import static matrixonewriter.schema.TypeKind.JSON;
import static matrixonewriter.schema.TypeKind.TEXT;
import static matrixonewriter.schema.TypeKind.TIME;
import static matrixonewriter.schema.TypeKind.VARCHAR;

import java.util.regex.Pattern;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.TypeKind;
import matrixonewriter.server.Dialect;
import matrixonewriter.server.Sql;
import matrixonewriter.server.Trait;
import matrixonewriter.translate.Term;
import org.jspecify.annotations.Nullable;

/** One column of a source's table, in the target's SQL. */
final class ColumnDdl {
  private static final Pattern NOW =
      Pattern.compile("(?i)(current_timestamp|localtimestamp|now)(\\(\\d?\\))?");

  final Column source;
  final DataType type;

  /** Whether it gets AUTO_INCREMENT. */
  final boolean numbered;

  /** A default that every server takes, or null. */
  final @Nullable String plainDefault;

  ColumnDdl(Column source, DataType type, boolean numbered, Dialect dialect) {
    this.source = source;
    this.type = type;
    this.numbered = numbered;
    String expression = source.defaultExpression;
    if (expression != null) {
      plainDefault =
          type.is(DATETIME, INSTANT) && NOW.matcher(expression).matches() ? now(type) : null;
    } else {
      plainDefault = source.defaultValue == null ? null : constant(source.defaultValue, dialect);
    }
  }

  private @Nullable String constant(String value, Dialect dialect) {
    if (type.isDated() || type.is(TIME)) {
      boolean valid = value.matches("[-\\d :.]+(\\+00)?") && !value.matches("\\d{4}(-..)?-00.*");
      return valid || (hasZeroDefault() && dialect.has(Trait.HOLDS_ZERO_DATES))
          ? Sql.literal(value.replace("+00", ""))
          : null;
    }
    if (type.is(CHAR, VARCHAR, ENUM, TypeKind.UUID)) {
      return Sql.literal(value);
    }
    if (type.is(TEXT)) {
      return "(" + Sql.literal(value) + ")";
    }
    if (type.isBinary()) {
      return value.matches("([0\\\\]x(\\p{XDigit}{2})*)?")
          ? "(x'" + value.replaceFirst(".x", "") + "')"
          : null;
    }
    return value.matches("-?[\\d.]+(e[-+]?\\d+)?|true|false|b'[01]+'") && !type.is(JSON)
        ? value
        : null;
  }

  boolean hasZeroDefault() {
    return type.isDated() && String.valueOf(source.defaultValue).matches("0000-00-00[ 0:.]*");
  }

  /** A translated default, as it follows DEFAULT. */
  String asDefault(Term term) {
    // MatrixOne 3 makes no text of a UUID unless it is asked to.
    return "("
        + (term.is(TypeKind.UUID) && !type.is(TypeKind.UUID)
            ? "CAST(" + term.sql + " AS CHAR(36))"
            : term.sql)
        + ")";
  }

  /** What follows its name. {@code as} may be wider than its own type. */
  String definition(
      DataType as,
      boolean nullable,
      boolean numbers,
      @Nullable String given,
      @Nullable String generation) {
    StringBuilder sql = new StringBuilder(" ").append(as.sql);
    if (generation != null) {
      sql.append(" GENERATED ALWAYS AS (")
          .append(generation)
          .append(") STORED")
          .append(nullable ? "" : " NOT NULL");
    } else {
      sql.append(nullable ? " NULL" : " NOT NULL");
      sql.append(given == null ? "" : " DEFAULT " + (given.equals(now(type)) ? now(as) : given));
      sql.append(source.setOnUpdate ? " ON UPDATE " + now(as) : "");
      sql.append(numbers ? " AUTO_INCREMENT" : "");
    }
    return sql.append(comment(source.comment)).toString();
  }

  private static String now(DataType type) {
    return "CURRENT_TIMESTAMP" + (type.scale == 0 ? "" : "(" + type.scale + ")");
  }

  static String comment(String text) {
    return text.isEmpty() ? "" : " COMMENT " + Sql.literal(text);
  }
}
