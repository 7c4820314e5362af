package matrixonewriter.send;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.Index;
import matrixonewriter.schema.MysqlTypes;
import matrixonewriter.schema.Table;
import matrixonewriter.value.Codec;
import matrixonewriter.value.Codecs;
import org.jspecify.annotations.Nullable;

/** One column that the writer sends. */
public final class Field {
  /** A staging table's column for the order in which rows arrived. */
  public static final Column ROW_NUMBER = internal("datax_row", "bigint");

  /** A staging table's column that is 1 where the row asks for a delete. */
  public static final Column DELETE_FLAG = internal("datax_delete", "tinyint");

  public final Column column;
  public final Codec codec;

  /**
   * The position in the reader's record, or {@link Layout#NONE} if the writer supplies the value.
   */
  public final int source;

  public final boolean inKey;
  public final boolean updatable;

  /** The column's type in a scratch table, where a load cannot carry its own. */
  public final @Nullable String carrierType;

  /** Two of the codec's answers, which the encoder needs for every value. */
  public final boolean blankIsNull;

  public final boolean judgedByServer;

  private Field(Column column, Codecs codecs, int source, boolean inKey, boolean updatable) {
    codec = source == Layout.NONE ? codecs.ofDefault(column) : codecs.of(column, inKey);
    blankIsNull = codec.blankIsNull();
    judgedByServer = codec.leavesJudgingToServer();
    carrierType = codecs.carrierType(column, codec);
    this.column = column;

    this.source = source;
    this.inKey = inKey;
    this.updatable = updatable;
  }

  private static Column internal(String name, String type) {
    return Column.of(name, MysqlTypes.parse(type));
  }

  /** The fields for a table, in its order. A generated column has none, even if it is listed. */
  static List<Field> all(Table table, List<Index> keys, ColumnMapping mapping, Codecs codecs) {
    for (String listed : mapping.listed) {
      if (!mapping.isMarker(listed)) {
        table.column(listed);
      }
    }
    List<Field> fields = new ArrayList<>();
    for (Column column : table.columns) {
      int source = mapping.position(column.name);
      boolean inKey =
          keys.stream()
              .flatMap(key -> key.columns.stream())
              .anyMatch(column.name::equalsIgnoreCase);
      if (column == ROW_NUMBER || column == DELETE_FLAG) {
        fields.add(new Field(column, codecs, Layout.NONE, false, true));
      } else if (source != Layout.NONE && !column.generated) {
        fields.add(new Field(column, codecs, source, inKey, mapping.mayUpdate(column.name)));
      } else if (inKey && column.defaultValue != null && !column.autoIncrement) {
        // Rows can clash on a key's default too, so it is sent and compared like a listed value.
        fields.add(new Field(column, codecs, Layout.NONE, true, false));
      } else if (!column.hasDefault()) {
        throw new WriterException(
            "column '"
                + column.name
                + "' of "
                + table.name
                + " is NOT NULL and has no default, so column must list it");
      }
    }
    return Collections.unmodifiableList(fields);
  }

  public @Nullable Object valueIn(@Nullable Object[] record) {
    return source == Layout.NONE ? column.defaultValue : record[source];
  }

  /** Whether two values are equal only if the writer encodes them alike. */
  boolean comparesAsBytes() {
    return !column.isCollated();
  }

  /** The column's type in a scratch table. */
  String scratchType() {
    return carrierType == null ? column.declaredType() : carrierType;
  }

  /** An SQL operand with this column's value, in the form in which keys are compared and read. */
  String comparable(String operand) {
    String type = codec.comparedAs();
    return type == null ? operand : "CAST(" + operand + " AS " + type + ")";
  }
}
