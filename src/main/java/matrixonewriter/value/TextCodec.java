package matrixonewriter.value;

import static java.nio.charset.StandardCharsets.UTF_8;

/** CHAR, VARCHAR and TEXT. A bulk load checks no length. */
final class TextCodec extends Codec {
  private final long maxCharacters;
  private final long maxBytes;
  private final DateFormats dates;

  TextCodec(long maxCharacters, long maxBytes, DateFormats dates) {
    super(Binding.TEXT);
    this.maxCharacters = maxCharacters;
    this.maxBytes = maxBytes;
    this.dates = dates;
  }

  @Override
  boolean write(Object value, FieldBuffer out) throws Refusal {
    String text =
        value instanceof Moment ? dates.render(((Moment) value).asClock()) : Values.text(value);
    if (text.length() > maxCharacters && text.codePointCount(0, text.length()) > maxCharacters) {
      throw new Refusal("is longer than " + maxCharacters + " characters");
    }
    if (text.length() > maxBytes / 3 && text.getBytes(UTF_8).length > maxBytes) {
      throw new Refusal("is longer than " + maxBytes + " bytes");
    }
    out.putText(text);
    return value instanceof String;
  }

  @Override
  public boolean blankIsNull() {
    return false;
  }
}
