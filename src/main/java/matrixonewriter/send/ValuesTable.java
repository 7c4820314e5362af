package matrixonewriter.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static matrixonewriter.schema.TypeKind.BOOLEAN;
import static matrixonewriter.schema.TypeKind.CHAR;
import static matrixonewriter.schema.TypeKind.DATE;
import static matrixonewriter.schema.TypeKind.DATETIME;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.DOUBLE;
import static matrixonewriter.schema.TypeKind.FLOAT;
import static matrixonewriter.schema.TypeKind.INSTANT;
import static matrixonewriter.schema.TypeKind.INTEGER;
import static matrixonewriter.schema.TypeKind.TEXT;
import static matrixonewriter.schema.TypeKind.TIME;
import static matrixonewriter.schema.TypeKind.VARCHAR;

import java.util.Arrays;
import java.util.BitSet;
import matrixonewriter.schema.TypeKind;
import matrixonewriter.server.Sql;
import matrixonewriter.server.SqlBuffer;
import matrixonewriter.value.Binding;
import org.jspecify.annotations.Nullable;

/** Some fields of some rows, as a query over a VALUES clause. It needs no privilege. */
final class ValuesTable {
  private ValuesTable() {}

  /** Whether the server casts this column's values from text without loss. */
  static boolean carries(Field field) {
    return field.column.type.is(
        INTEGER,
        BOOLEAN,
        DECIMAL,
        FLOAT,
        DOUBLE,
        CHAR,
        VARCHAR,
        TEXT,
        DATE,
        DATETIME,
        INSTANT,
        TIME,
        TypeKind.UUID);
  }

  /** Each column has its field's name, and the type in which it is compared. */
  static void append(SqlBuffer sql, Layout layout, Rows rows, int[] chosen, int[] fields) {
    // If a column's last value is NULL, MatrixOne reads all of them as NULL. So in a column that
    // has one, NULL goes as empty text, and the other values behind one more character.
    BitSet marked = new BitSet();
    sql.sql("SELECT ");
    for (int index = 0; index < fields.length; index++) {
      int own = fields[index];
      Field field = layout.fields.get(own);
      marked.set(index, Arrays.stream(chosen).anyMatch(row -> rows.value(row, own) == null));
      String text =
          marked.get(index) ? "SUBSTRING(NULLIF(column_" + index + ", ''), 2)" : "column_" + index;
      String type = field.codec.comparedAs();
      sql.sql(
              (index == 0 ? "CAST(" : ", CAST(")
                  + text
                  + " AS "
                  + (type == null ? field.column.declaredType() : type)
                  + ") AS ")
          .sql(Sql.name(field.column.name));
    }
    sql.sql(" FROM (VALUES ");
    for (int row : chosen) {
      sql.sql(row == chosen[0] ? "ROW(" : ",ROW(");
      for (int index = 0; index < fields.length; index++) {
        appendAsText(
            sql,
            layout.fields.get(fields[index]),
            rows.value(row, fields[index]),
            marked.get(index));
        sql.sql(index == fields.length - 1 ? ')' : ',');
      }
    }
    sql.sql(") AS given");
  }

  /** All of a VALUES column must have one type, so numbers go as text too. */
  private static void appendAsText(
      SqlBuffer sql, Field field, byte @Nullable [] value, boolean marked) {
    Binding binding = field.codec.binding;
    if (value == null) {
      sql.sql("''");
    } else if (binding != Binding.TEXT && binding != Binding.BYTES) {
      Literals.append(sql.sql(marked ? "'=" : "'"), binding, value, 0, value.length);
      sql.sql('\'');
    } else if (marked) {
      sql.text("=" + new String(value, UTF_8));
    } else {
      Literals.append(sql, binding, value, 0, value.length);
    }
  }
}
