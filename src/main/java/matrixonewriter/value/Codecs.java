package matrixonewriter.value;

import java.util.function.LongToIntFunction;
import matrixonewriter.schema.Column;
import matrixonewriter.server.Dialect;
import matrixonewriter.server.Trait;
import org.jspecify.annotations.Nullable;

/** Chooses each column's codec, and knows which types a bulk load cannot carry. */
public final class Codecs {
  private static final long UNLIMITED = Long.MAX_VALUE;

  public final Dialect dialect;
  private final boolean decimalComma;
  private final DateFormats dates;
  private final LongToIntFunction sessionOffset;

  /** {@code sessionOffset} gives the session's seconds east of UTC at an epoch second. */
  public Codecs(
      Dialect dialect, boolean decimalComma, DateFormats dates, LongToIntFunction sessionOffset) {
    this.dialect = dialect;
    this.decimalComma = decimalComma;

    this.dates = dates;
    this.sessionOffset = sessionOffset;
  }

  public Codec of(Column column, boolean inKey) {
    Codec codec = number(column, inKey);
    if (codec != null) {
      return decimalComma ? new DecimalCommaCodec(codec) : codec;
    }
    codec = string(column);
    return codec == null ? other(column) : codec;
  }

  /**
   * The codec for an unlisted column's default. The server spelt that, so the job's decimal
   * separator and date formats must not read it.
   */
  public Codec ofDefault(Column column) {
    return new Codecs(dialect, false, DateFormats.NONE, sessionOffset).of(column, true);
  }

  /**
   * The type that carries a column's values through a scratch table, or null if a load takes them.
   */
  public @Nullable String carrierType(Column column, Codec codec) {
    if (column.kind.equals("timestamp") && dialect.has(Trait.LOAD_IGNORES_TIME_ZONE)) {
      return "DATETIME(6)";
    }
    if (column.kind.equals("year")) {
      return "SMALLINT";
    }
    if ((column.kind.equals("bit") && codec.binding == Binding.NUMBER)
        || (codec instanceof SetCodec && ((SetCodec) codec).hasNumberForLabel())) {
      return "BIGINT UNSIGNED";
    }
    boolean asText =
        codec instanceof GeometryCodec
            || (codec.leavesJudgingToServer() && !column.kind.equals("enum"))
            || (column.kind.equals("decimal") && column.size > 38);
    return asText ? "LONGTEXT" : null;
  }

  private @Nullable Codec number(Column column, boolean inKey) {
    switch (column.kind) {
      case "tinyint":
        return ExactNumberCodec.integer(8, column.unsigned);
      case "smallint":
        return ExactNumberCodec.integer(16, column.unsigned);
      case "mediumint":
        return ExactNumberCodec.integer(24, column.unsigned);
      case "int":
        return ExactNumberCodec.integer(32, column.unsigned);
      case "bigint":
        return ExactNumberCodec.integer(64, column.unsigned);
      case "decimal":
        return decimal(column);
      case "float":
      case "double":
        if (inKey && column.size > 0 && column.scale < 0) {
          // The scale is hidden from this user, so which values are equal is for the server to say.
          return new OpaqueCodec();
        }
        return new FloatCodec(
            column.kind.equals("float") ? Binding.FLOAT : Binding.DOUBLE,
            inKey,
            column.scale < 0 ? null : decimal(column));
      case "bool":
        return new BoolCodec();
      case "bit":
        return new BitCodec(Math.max(1, column.size));
      case "year":
        return new YearCodec();
      default:
        return null;
    }
  }

  private static ExactNumberCodec decimal(Column column) {
    return ExactNumberCodec.decimal(column.size, Math.max(0, column.scale), column.unsigned);
  }

  private @Nullable Codec string(Column column) {
    switch (column.kind) {
      case "char":
      case "varchar":
        return new TextCodec(column.size, UNLIMITED, dates);
      case "tinytext":
      case "text":
      case "mediumtext":
      case "longtext":
        return new TextCodec(UNLIMITED, column.utf8 ? capacity(column) : UNLIMITED, dates);
      case "binary":
      case "varbinary":
        return new BinaryCodec(column.size, column.kind.equals("binary"));
      case "tinyblob":
      case "blob":
      case "mediumblob":
      case "longblob":
        return new BinaryCodec(capacity(column), false);
      default:
        return null;
    }
  }

  /** The bytes that a TEXT or BLOB holds. MatrixOne has one size of each, bounded by its packet. */
  private long capacity(Column column) {
    if (dialect.has(Trait.UNSIZED_LARGE_OBJECTS) || column.kind.startsWith("long")) {
      return UNLIMITED;
    }
    return column.kind.startsWith("tiny")
        ? 0xFF
        : column.kind.startsWith("medium") ? 0xFFFFFF : 0xFFFF;
  }

  private Codec other(Column column) {
    int scale = Math.max(0, column.size);
    switch (column.kind) {
      case "date":
        return new DateTimeCodec(DateTimeCodec.Kind.DATE, 6, dialect, dates, sessionOffset);
      case "datetime":
        return new DateTimeCodec(DateTimeCodec.Kind.DATETIME, scale, dialect, dates, sessionOffset);
      case "timestamp":
        return new DateTimeCodec(
            DateTimeCodec.Kind.TIMESTAMP, scale, dialect, dates, sessionOffset);
      case "time":
        return new TimeCodec(scale, dialect.maxTimeHours());
      case "enum":
        return column.labels.isEmpty() ? new OpaqueCodec() : new EnumCodec(column.labels);
      case "set":
        return column.labels.isEmpty() ? new OpaqueCodec() : new SetCodec(column.labels);
      case "json":
        return new JsonCodec(dialect.maxJsonDepth());
      case "uuid":
        return new UuidCodec();
      case "vecf32":
        return new VectorCodec(column.size, Binding.FLOAT);
      case "vecf64":
        return new VectorCodec(column.size, Binding.DOUBLE);
      default:
        return dialect.hasShapes() && Column.isShape(column.kind)
            ? new GeometryCodec(column, dialect)
            : new OpaqueCodec();
    }
  }
}
