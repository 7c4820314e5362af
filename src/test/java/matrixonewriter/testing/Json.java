package matrixonewriter.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Map;

/** Job files, and maps written in one line. */
public final class Json {
  public static final ObjectMapper MAPPER = new ObjectMapper();

  private Json() {}

  /** From keys and values in turn. */
  public static Map<String, Object> map(Object... pairs) {
    return matrixonewriter.migration.Json.map(pairs);
  }

  @SuppressWarnings("unchecked")
  public static Map<String, Object> asMap(JsonNode node) {
    return MAPPER.convertValue(node, Map.class);
  }
}
