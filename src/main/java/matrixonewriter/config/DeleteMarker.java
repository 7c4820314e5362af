package matrixonewriter.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;

import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The job's {@code deleteWhen}: which records ask for their key to be deleted. */
public final class DeleteMarker implements Serializable {
  private static final long serialVersionUID = 1L;

  public final String column;
  private final Set<String> values = new HashSet<>();

  public DeleteMarker(String column, List<String> values) {
    this.column = column;
    values.forEach(value -> this.values.add(plain(value)));
  }

  static DeleteMarker parse(Object given) {
    Parameters object = new Parameters("deleteWhen", given);
    KnownKeys.check(object, asList("column", "values"));
    String column = object.filled("column");
    if (column == null || object.texts("values").isEmpty()) {
      throw new WriterException(
          "deleteWhen needs a column and its values, as in {\"column\": \"op\", \"values\": [\"D\"]}");
    }
    return new DeleteMarker(TableName.unquote(column), object.texts("values"));
  }

  /** Letter case and outer spaces do not count, and a reader may send a flag as true or as 1. */
  private static String plain(Object value) {
    String text = value instanceof byte[] ? new String((byte[]) value, UTF_8) : value.toString();
    String word = text.trim().toLowerCase(Locale.ROOT);
    return word.equals("true") ? "1" : word.equals("false") ? "0" : word;
  }

  public boolean marks(@Nullable Object value) {
    return value != null && values.contains(plain(value));
  }
}
