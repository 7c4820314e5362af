package matrixonewriter.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.StringWriter;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import matrixonewriter.value.Decimal;
import org.jspecify.annotations.Nullable;

/** One entry of a reject file. Members that replay does not need are passed over. */
final class RejectEntry {
  /** As in "rejects.jsonl, line 3". */
  final String place;

  final String table;

  /** Bytes are still base64 here. */
  final Map<String, @Nullable Object> row = new LinkedHashMap<>();

  /** The columns whose values are base64, or null if the entry does not say. */
  final @Nullable Set<String> base64;

  /** Reads the entry at whose first token the parser stands. */
  RejectEntry(String place, JsonParser parser) throws IOException {
    this.place = place;
    require(parser, parser.isExpectedStartObjectToken(), "an entry must be a JSON object");
    String named = null;
    Set<String> encoded = null;
    for (String member; (member = parser.nextFieldName()) != null; parser.skipChildren()) {
      JsonToken token = parser.nextToken();
      if (member.equals("table")) {
        named = parser.getValueAsString();
      } else if (member.equals("row") && token == JsonToken.START_OBJECT) {
        for (String column; (column = parser.nextFieldName()) != null; ) {
          row.put(column, value(parser));
        }
      } else if (member.equals("base64") && token == JsonToken.START_ARRAY) {
        encoded = new HashSet<>();
        while (parser.nextToken() == JsonToken.VALUE_STRING) {
          encoded.add(parser.getText());
        }
      } else if (member.equals("extra")) {
        require(
            parser,
            token == JsonToken.START_ARRAY && parser.nextToken() == JsonToken.END_ARRAY,
            "\"extra\" holds values that belong to no column; mend \"row\", then delete \"extra\"");
      }
    }
    require(parser, named != null && !row.isEmpty(), "an entry needs \"table\" and \"row\"");
    table = requireNonNull(named);
    base64 = encoded;
  }

  private static void require(JsonParser parser, boolean met, String problem) throws IOException {
    if (!met) {
      throw new JsonParseException(parser, problem);
    }
  }

  private static @Nullable Object value(JsonParser parser) throws IOException {
    JsonToken token = parser.nextToken();
    if (token.isStructStart()) {
      return document(parser);
    }
    if (token.isNumeric()) {
      return token == JsonToken.VALUE_NUMBER_INT
          ? parser.getBigIntegerValue()
          : Decimal.of(parser.getText());
    }
    return token.isBoolean() ? (Object) parser.getBooleanValue() : parser.getValueAsString();
  }

  /** Whoever mends a JSON value may well write it without the quotes around it. */
  private static String document(JsonParser parser) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator copy = new JsonFactory().createGenerator(text)) {
      copy.copyCurrentEventExact(parser);
      while (!copy.getOutputContext().inRoot()) {
        parser.nextToken();
        copy.copyCurrentEventExact(parser);
      }
    }
    return text.toString();
  }
}
