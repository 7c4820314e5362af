package matrixonewriter.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.IOException;
import java.math.BigDecimal;

/**
 * JSON. It also refuses the documents from which the server would silently drop a member or digits.
 */
final class JsonCodec extends Codec {
  /** The server keeps a name's length in 16 bits, and a character takes up to three bytes. */
  private static final int MAX_NAME_LENGTH = 65_535 / 3;

  private static final int DOUBLE_DIGITS = 17;

  private final JsonFactory parsers;
  private final int maxDepth;

  JsonCodec(int maxDepth) {
    super(Binding.TEXT);
    this.maxDepth = maxDepth;
    parsers =
        JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxNestingDepth(maxDepth + 1)
                    .maxNameLength(MAX_NAME_LENGTH)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();
  }

  @Override
  boolean write(Object value, FieldBuffer out) throws Refusal {
    String text = Values.trim(Values.text(value));
    try (JsonParser parser = parsers.createParser(text)) {
      check(parser, text.contains("\\u"));
    } catch (IOException e) {
      String why =
          e instanceof JsonProcessingException
              ? ((JsonProcessingException) e).getOriginalMessage()
              : e.toString();
      throw new Refusal(
          why.startsWith("Duplicate")
              ? "repeats a name within one JSON object"
              : "is not valid JSON: " + Values.show(why));
    }
    // A bulk load strips quotes from the ends of the field.
    String padded = text.startsWith("\"") ? " " + text + " " : text;
    out.putText(padded);
    return padded.equals(value);
  }

  private void check(JsonParser parser, boolean hasEscapes) throws IOException, Refusal {
    int documents = 0;
    for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
      if (parser.getParsingContext().getNestingDepth() > maxDepth) {
        throw new Refusal("is nested deeper than " + maxDepth + " levels");
      }
      if (token.isNumeric()
          && (parser.getTextLength() > DOUBLE_DIGITS || token == JsonToken.VALUE_NUMBER_FLOAT)) {
        checkNumber(parser.getText(), token == JsonToken.VALUE_NUMBER_INT);
      } else if (hasEscapes && (token == JsonToken.VALUE_STRING || token == JsonToken.FIELD_NAME)) {
        Values.requireWellFormed(parser.getText());
      }
      documents += parser.getParsingContext().inRoot() ? 1 : 0;
    }
    if (documents != 1) {
      throw new Refusal("is not one JSON document");
    }
  }

  /** The server keeps a number as a 64-bit integer or a double. */
  private static void checkNumber(String text, boolean whole) throws Refusal {
    if (text.length() <= DOUBLE_DIGITS && text.indexOf('e') < 0 && text.indexOf('E') < 0) {
      return;
    }
    BigDecimal number = Numbers.parse(text);
    if (whole
        && number.toBigInteger().bitLength() <= (number.signum() < 0 ? Long.SIZE - 1 : Long.SIZE)) {
      return;
    }
    double nearest = Double.parseDouble(text);
    if (number.stripTrailingZeros().precision() > DOUBLE_DIGITS
        || Double.isInfinite(nearest)
        || (nearest == 0 && number.signum() != 0)) {
      throw new Refusal(
          "holds a number that neither 64 bits nor a double's "
              + DOUBLE_DIGITS
              + " digits can keep; write it as a JSON string");
    }
  }
}
