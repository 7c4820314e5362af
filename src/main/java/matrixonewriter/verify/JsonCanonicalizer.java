package matrixonewriter.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** JSON. White space, escapes, the order of members and the spelling of numbers do not count. */
final class JsonCanonicalizer implements UnaryOperator<byte[]> {
  static final JsonCanonicalizer DOCUMENT = new JsonCanonicalizer(null);

  private static final JsonFactory PARSERS =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private final @Nullable Canonicalizer element;

  /** For the copy of an array, whose elements all have this form. */
  JsonCanonicalizer(@Nullable Canonicalizer element) {
    this.element = element;
  }

  @Override
  public byte[] apply(byte[] text) {
    try (JsonParser parser = PARSERS.createParser(new String(text, UTF_8))) {
      if (parser.nextToken() == null) {
        return text;
      }
      String canonical = value(parser);
      return parser.nextToken() == null ? canonical.getBytes(ISO_8859_1) : text;
    } catch (IOException e) {
      return text;
    }
  }

  private String value(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.VALUE_NULL) {
      return "null";
    }
    if (token.isScalarValue()) {
      if (element != null) {
        return scalar(element, parser.getText());
      }
      String kind = token == JsonToken.VALUE_STRING ? "s" : token.isNumeric() ? "n" : "b";
      return kind
          + scalar(
              token.isNumeric() ? Canonicalizer.NUMBER : Canonicalizer.EXACT, parser.getText());
    }
    boolean object = token == JsonToken.START_OBJECT;
    List<String> parts = new ArrayList<>();
    while (!parser.nextToken().isStructEnd()) {
      String name = "";
      if (object) {
        name = scalar(Canonicalizer.EXACT, parser.currentName());
        parser.nextToken();
      }
      parts.add(name + value(parser));
    }
    if (object) {
      Collections.sort(parts);
    }
    return (object ? "{" : "[") + String.join(",", parts) + (object ? "}" : "]");
  }

  /** The length comes first, so that no content can pass for structure. One character is a byte. */
  static String scalar(Canonicalizer canonicalizer, String text) {
    byte[] canonical = canonicalizer.apply(text.getBytes(UTF_8));
    return canonical.length + ":" + new String(canonical, ISO_8859_1);
  }
}
