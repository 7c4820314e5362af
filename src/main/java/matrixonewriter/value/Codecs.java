package matrixonewriter.value;

import static matrixonewriter.schema.TypeKind.BINARY;
import static matrixonewriter.schema.TypeKind.BIT;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.ENUM;
import static matrixonewriter.schema.TypeKind.FLOAT;
import static matrixonewriter.schema.TypeKind.INSTANT;
import static matrixonewriter.schema.TypeKind.YEAR;

import java.util.UUID;
import java.util.function.LongToIntFunction;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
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
  private boolean keepsZeroDates;

  /** {@code sessionOffset} gives the session's seconds east of UTC at an epoch second. */
  public Codecs(
      Dialect dialect, boolean decimalComma, DateFormats dates, LongToIntFunction sessionOffset) {
    this.dialect = dialect;
    this.decimalComma = decimalComma;

    this.dates = dates;
    this.sessionOffset = sessionOffset;
  }

  /** For a copy of another database, whose session lets the server store zero dates. */
  public Codecs keepingZeroDates() {
    Codecs codecs = new Codecs(dialect, decimalComma, dates, sessionOffset);
    codecs.keepsZeroDates = dialect.has(Trait.HOLDS_ZERO_DATES);
    return codecs;
  }

  public Codec of(Column column, boolean inKey) {
    Codec codec = number(column.type, inKey);
    if (codec != null) {
      return decimalComma ? new DecimalCommaCodec(codec) : codec;
    }
    codec = string(column);
    return codec == null ? other(column.type) : codec;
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
    if (column.type.is(INSTANT) && dialect.has(Trait.LOAD_IGNORES_TIME_ZONE)) {
      return "DATETIME(6)";
    }
    if (column.type.is(YEAR)) {
      return "SMALLINT";
    }
    if ((column.type.is(BIT) && codec.binding == Binding.NUMBER)
        || (codec instanceof SetCodec && ((SetCodec) codec).hasNumberForLabel())) {
      return "BIGINT UNSIGNED";
    }
    boolean asText =
        codec instanceof GeometryCodec
            || (codec.leavesJudgingToServer() && !column.type.is(ENUM))
            || (column.type.is(DECIMAL) && column.type.size > 38);
    return asText ? "LONGTEXT" : null;
  }

  private @Nullable Codec number(DataType type, boolean inKey) {
    switch (type.kind) {
      case INTEGER:
        return ExactNumberCodec.integer(type.size, type.unsigned);
      case DECIMAL:
        return decimal(type);
      case FLOAT:
      case DOUBLE:
        if (inKey && type.size > 0 && type.scale < 0) {
          // The scale is hidden from this user, so which values are equal is for the server to say.
          return new OpaqueCodec();
        }
        return new FloatCodec(
            type.is(FLOAT) ? Binding.FLOAT : Binding.DOUBLE,
            inKey,
            type.scale < 0 ? null : decimal(type));
      case BOOLEAN:
        return new BoolCodec();
      case BIT:
        return new BitCodec(Math.max(1, type.size));
      case YEAR:
        return new YearCodec();
      default:
        return null;
    }
  }

  private static ExactNumberCodec decimal(DataType type) {
    return ExactNumberCodec.decimal(type.size, type.scale, type.unsigned);
  }

  private @Nullable Codec string(Column column) {
    DataType type = column.type;
    switch (type.kind) {
      case CHAR:
      case VARCHAR:
        return new TextCodec(type.size, UNLIMITED, dates);
      case TEXT:
        return new TextCodec(UNLIMITED, column.isUtf8() ? capacity(type) : UNLIMITED, dates);
      case BINARY:
      case VARBINARY:
        return new BinaryCodec(type.size, type.is(BINARY));
      case BLOB:
        return new BinaryCodec(capacity(type), false);
      default:
        return null;
    }
  }

  /** The bytes that a TEXT or BLOB holds. MatrixOne has one size of each, bounded by its packet. */
  private long capacity(DataType type) {
    return dialect.has(Trait.UNSIZED_LARGE_OBJECTS) || type.size == DataType.NONE
        ? UNLIMITED
        : type.size;
  }

  private Codec other(DataType type) {
    switch (type.kind) {
      case DATE:
      case DATETIME:
      case INSTANT:
        return new DateTimeCodec(type, dialect, dates, sessionOffset, keepsZeroDates);
      case TIME:
        return new TimeCodec(type.scale, dialect.maxTimeHours());
      case ENUM:
        return type.labels.isEmpty() ? new OpaqueCodec() : new EnumCodec(type.labels);
      case SET:
        return type.labels.isEmpty() ? new OpaqueCodec() : new SetCodec(type.labels);
      case JSON:
        return new JsonCodec(dialect.maxJsonDepth());
      case UUID:
        return new UuidCodec();
      case FLOAT_VECTOR:
        return new VectorCodec(type.size, Binding.FLOAT);
      case DOUBLE_VECTOR:
        return new VectorCodec(type.size, Binding.DOUBLE);
      case GEOMETRY:
        return dialect.hasShapes() ? new GeometryCodec(type, dialect) : new OpaqueCodec();
      default:
        return new OpaqueCodec();
    }
  }
}
