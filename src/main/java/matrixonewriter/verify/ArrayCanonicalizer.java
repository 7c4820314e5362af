package matrixonewriter.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An array as PostgreSQL writes it, such as {1,NULL,"a b"}. It comes out as {@link
 * JsonCanonicalizer} gives the same elements. Bounds such as [0:2]= stay in, since a JSON array has
 * lost them.
 */
final class ArrayCanonicalizer implements UnaryOperator<byte[]> {
  private static final Pattern PIECE =
      Pattern.compile(
          "(?s)(?<mark>^\\[[^=]*=|[{},])|\"(?<quoted>(?:[^\"\\\\]++|\\\\.)*+)\"|[^{},]+");
  private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(.)");

  private final Canonicalizer element;

  ArrayCanonicalizer(Canonicalizer element) {
    this.element = element;
  }

  @Override
  public byte[] apply(byte[] text) {
    StringBuilder canonical = new StringBuilder();
    for (Matcher piece = PIECE.matcher(new String(text, UTF_8)); piece.find(); ) {
      String quoted = piece.group("quoted");
      if (quoted != null) {
        canonical.append(
            JsonCanonicalizer.scalar(element, ESCAPE.matcher(quoted).replaceAll("$1")));
      } else if (piece.group("mark") != null) {
        canonical.append(piece.group().replace('{', '[').replace('}', ']'));
      } else {
        canonical.append(
            piece.group().equals("NULL")
                ? "null"
                : JsonCanonicalizer.scalar(element, piece.group()));
      }
    }
    return canonical.toString().getBytes(ISO_8859_1);
  }
}
