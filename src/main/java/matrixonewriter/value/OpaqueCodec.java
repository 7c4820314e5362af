package matrixonewriter.value;

import java.util.regex.Pattern;

/**
 * A type that the plugin does not know, or an ENUM or SET whose labels it may not read: text for
 * the server to judge.
 */
final class OpaqueCodec extends Codec {
  private static final Pattern SAFE_LABEL =
      Pattern.compile("(?s)(?!\\d+$)[^\\s\\p{Z}\\x85](.*[^\\s\\p{Z}\\x85])?");

  OpaqueCodec() {
    super(Binding.TEXT);
  }

  @Override
  boolean write(Object value, FieldBuffer out) throws Refusal {
    out.putText(Values.text(value));
    return false;
  }

  @Override
  public boolean blankIsNull() {
    return false;
  }

  @Override
  public boolean loads(Object value) {
    return value instanceof String && SAFE_LABEL.matcher((String) value).matches();
  }

  @Override
  public boolean leavesJudgingToServer() {
    return true;
  }
}
