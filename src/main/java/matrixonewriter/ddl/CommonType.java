package matrixonewriter.ddl;

import static matrixonewriter.schema.TypeKind.BINARY;
import static matrixonewriter.schema.TypeKind.BIT;
import static matrixonewriter.schema.TypeKind.BLOB;
import static matrixonewriter.schema.TypeKind.CHAR;
import static matrixonewriter.schema.TypeKind.DATETIME;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.DOUBLE;
import static matrixonewriter.schema.TypeKind.ENUM;
import static matrixonewriter.schema.TypeKind.FLOAT;
import static matrixonewriter.schema.TypeKind.INSTANT;
import static matrixonewriter.schema.TypeKind.INTEGER;
import static matrixonewriter.schema.TypeKind.JSON;
import static matrixonewriter.schema.TypeKind.TEXT;
import static matrixonewriter.schema.TypeKind.TIME;
import static matrixonewriter.schema.TypeKind.VARBINARY;
import static matrixonewriter.schema.TypeKind.VARCHAR;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.MysqlTypes;
import matrixonewriter.schema.TypeKind;

/** The narrowest of the target's types that holds the values of two others. */
final class CommonType {
  private final TypeMapping types;

  CommonType(TypeMapping types) {
    this.types = types;
  }

  /** Gives {@code first} itself if that is wide enough, or if no type holds both. */
  DataType of(DataType first, DataType second) {
    DataType common = wider(first, second);
    boolean same =
        common.kind == first.kind
            && common.unsigned == first.unsigned
            && common.labels.equals(first.labels)
            && (first.is(TEXT, BLOB, FLOAT, DOUBLE)
                || (common.size == first.size && common.scale == first.scale));
    return same ? first : common;
  }

  private DataType wider(DataType first, DataType second) {
    if (first.is(INTEGER, DECIMAL) && second.is(INTEGER, DECIMAL)) {
      return exactNumber(first, second);
    }
    if (first.is(INTEGER, DECIMAL, FLOAT)
        && second.is(FLOAT, DOUBLE)
        && first.kind != second.kind) {
      return MysqlTypes.parse("DOUBLE");
    }
    if ((first.isDated() && second.is(DATETIME, INSTANT)) || (first.is(TIME) && second.is(TIME))) {
      return mapped(second.kind, DataType.NONE, Math.max(first.scale, second.scale));
    }
    if (first.is(ENUM) && second.is(ENUM)) {
      Set<String> labels = new LinkedHashSet<>(second.labels);
      labels.addAll(first.labels);
      // A rule knows a label by its position at the source.
      return Collections.indexOfSubList(first.labels, second.labels) == 0
          ? first
          : types.of(DataType.labelled(ENUM, "", new ArrayList<>(labels)));
    }
    if (first.is(BINARY, VARBINARY, BIT)
        && (second.kind == first.kind || second.is(VARBINARY, BLOB))) {
      return mapped(second.kind, Math.max(first.size, second.size), 0);
    }
    return first.is(TEXT) || first.isBinary() || !second.is(CHAR, VARCHAR, TEXT, ENUM)
        ? first
        : text(first, second);
  }

  private DataType exactNumber(DataType first, DataType second) {
    if (first.is(INTEGER) && second.is(INTEGER)) {
      boolean unsigned = first.unsigned && second.unsigned;
      int bits = Math.max(bits(first, unsigned), bits(second, unsigned));
      if (bits <= Long.SIZE) {
        return types.of(DataType.number(INTEGER, "", bits, 0, unsigned));
      }
    }
    int scale = Math.max(first.scale, second.scale);
    int whole = Math.max(wholeDigits(first), wholeDigits(second));
    DataType common = mapped(DECIMAL, whole + scale, scale);
    // A measured number moves its point within the same digits.
    return common.is(DECIMAL) || !second.is(DECIMAL) || second.scale < scale ? common : second;
  }

  private static int bits(DataType integer, boolean unsigned) {
    return integer.size + (integer.unsigned && !unsigned ? 1 : 0);
  }

  private static int wholeDigits(DataType type) {
    return type.is(DECIMAL)
        ? type.size - type.scale
        : BigInteger.ONE.shiftLeft(bits(type, false) - 1).toString().length();
  }

  private DataType text(DataType first, DataType second) {
    if (second.is(TEXT) || first.is(JSON)) {
      return mapped(TEXT, DataType.NONE, 0);
    }
    TypeKind kind = first.is(CHAR) && second.is(CHAR) ? CHAR : VARCHAR;
    return mapped(kind, Math.max(length(first), length(second)), 0);
  }

  private static int length(DataType type) {
    return type.is(ENUM)
        ? TypeMapping.longest(type.labels)
        : type.is(CHAR, VARCHAR) ? type.size : 0;
  }

  private DataType mapped(TypeKind kind, int size, int scale) {
    return types.of(DataType.of(kind, "", size, scale));
  }
}
