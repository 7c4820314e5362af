package matrixonewriter.cli;

import static matrixonewriter.schema.TypeKind.BIT;
import static matrixonewriter.schema.TypeKind.GEOMETRY;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import matrixonewriter.config.WriterException;
import matrixonewriter.reader.Records;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.Table;
import matrixonewriter.schema.TypeKind;
import matrixonewriter.value.Values;
import org.jspecify.annotations.Nullable;

/** The entries of a reject file that name one table and the same columns. One job loads them. */
final class ReplayedRows {
  private static final Pattern CLEARLY_BASE64 =
      Pattern.compile("(?!(0x)?\\p{XDigit}*$|(?i:true|null)$)([A-Za-z0-9+/=]{4})++");

  final Path file;
  final Table table;
  final List<String> names;
  private final String writtenTable;
  private final List<Column> columns = new ArrayList<>();

  /** The user's word on which columns hold base64 and which do not. */
  private final Map<String, Boolean> declaredBase64;

  ReplayedRows(Path file, RejectEntry first, Table table, Map<String, Boolean> declaredBase64) {
    this.file = file;
    this.table = table;
    this.declaredBase64 = declaredBase64;
    writtenTable = first.table;
    names = new ArrayList<>(first.row.keySet());
    for (String name : names) {
      columns.add(
          table.columns.stream()
              .filter(column -> column.name.equalsIgnoreCase(name))
              .findFirst()
              .orElseThrow(() ->
                  new WriterException(
                      first.place + ": table " + table.name + " has no column " + name)));
    }
  }

  boolean includes(RejectEntry entry) {
    return entry.table.equals(writtenTable)
        && entry.row.size() == names.size()
        && entry.row.keySet().containsAll(names);
  }

  Records from(RejectReader reader) {
    return () -> {
      RejectEntry entry = reader.next();
      while (entry != null && !includes(entry)) {
        entry = reader.next();
      }
      return entry == null ? null : values(entry);
    };
  }

  /** The values as the job's reader sent them. */
  @Nullable Object[] values(RejectEntry entry) {
    @Nullable Object[] values = new Object[names.size()];
    for (int index = 0; index < values.length; index++) {
      Object value = entry.row.get(names.get(index));
      values[index] =
          value instanceof String && isBase64(entry, index, (String) value)
              ? decode(entry, names.get(index), (String) value)
              : value;
    }
    return values;
  }

  private boolean isBase64(RejectEntry entry, int index, String text) {
    Boolean declared = declaredBase64.get(names.get(index));
    if (declared != null) {
      return declared;
    }
    if (entry.base64 != null) {
      return entry.base64.contains(names.get(index));
    }
    DataType type = columns.get(index).type;
    // None of these kinds' texts looks like Base64.
    boolean bytesOrText = type.is(BIT, TypeKind.UUID, GEOMETRY);
    return bytesOrText ? CLEARLY_BASE64.matcher(text).matches() : type.isBinary();
  }

  private static byte[] decode(RejectEntry entry, String column, String text) {
    try {
      byte[] bytes = Base64.getDecoder().decode(text);
      // The decoder also takes text without padding, which no reject file holds.
      if (Base64.getEncoder().encodeToString(bytes).equals(text)) {
        return bytes;
      }
    } catch (IllegalArgumentException e) {
      throw notBase64(entry, column, text);
    }
    throw notBase64(entry, column, text);
  }

  private static WriterException notBase64(RejectEntry entry, String column, String text) {
    return new WriterException(
        entry.place
            + ": column "
            + column
            + " holds "
            + Values.show(text)
            + ", which is not base64; to store it as text, give --text "
            + column);
  }
}
