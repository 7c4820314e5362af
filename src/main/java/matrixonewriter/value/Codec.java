package matrixonewriter.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/**
 * Judges the values of one column, and writes each as one field. It holds no state, so threads
 * share it.
 */
public abstract class Codec {
  public final Binding binding;

  Codec(Binding binding) {
    this.binding = binding;
  }

  /**
   * Writes the value exactly, but for what lies past the column's precision, whose loss it marks in
   * {@code out}. On refusal, part of the value may have been written.
   *
   * @return whether the field is known to hold the value as it was read: the same text, bytes or
   *     digits
   */
  public final boolean encode(Object value, FieldBuffer out) throws Refusal {
    try {
      return write(value, out);
    } catch (Refusal e) {
      // A value that is not stored was not rounded.
      out.takeRounded();
      throw Values.spellsNull(value)
          ? new Refusal(
              e.getMessage() + "; if it stands for NULL, set the reader's nullFormat to it")
          : e;
    }
  }

  abstract boolean write(Object value, FieldBuffer out) throws Refusal;

  /** The SQL that turns an encoded field, given as {@code sqlOperand}, into the column's value. */
  public String fromText(String sqlOperand) {
    return sqlOperand;
  }

  /** Whether blank text is no value of this column, so that {@code emptyAsNull} applies. */
  public boolean blankIsNull() {
    return true;
  }

  /** Whether bytes are a value as they are, and not UTF-8 text. */
  boolean takesBytes() {
    return binding == Binding.BYTES;
  }

  /** Whether a bulk load would store this value as INSERT does. */
  public boolean loads(Object value) {
    return true;
  }

  /** Whether the server may yet refuse or change what this codec accepts. */
  public boolean leavesJudgingToServer() {
    return false;
  }

  /** The type to cast the column to for comparing and reading keys, where its own will not do. */
  public @Nullable String comparedAs() {
    return null;
  }

  /**
   * Whether BETWEEN the least and the greatest field finds them all, numbers sorted by size and the
   * rest as bytes.
   */
  public boolean sorts() {
    return binding == Binding.NUMBER || binding == Binding.TEXT;
  }

  /** Writes what a query for the column returned, as {@link #encode} would write the same value. */
  public void encodeStored(byte[] stored, FieldBuffer out) throws Refusal {
    encode(binding == Binding.BYTES ? stored : new String(stored, UTF_8), out);
  }
}
