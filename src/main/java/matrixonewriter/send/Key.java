package matrixonewriter.send;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toList;

import java.util.Arrays;
import java.util.List;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.Index;
import matrixonewriter.server.Sql;
import matrixonewriter.value.Binding;
import matrixonewriter.value.FieldBuffer;
import org.jspecify.annotations.Nullable;

/** Fields whose values name one row: a unique key of a table, or the parent of a foreign key. */
public final class Key {
  public final String name;
  public final TableName table;
  public final List<String> columns;

  /** For each column, the field that holds its value. */
  public final int[] fields;

  /** False where the server's collation may find a match that the writer cannot see. */
  public final boolean exact;

  /** For each column, how many of its first characters count, or 0 for all. */
  public final List<Integer> prefixes;

  private final List<Field> parts;
  private final boolean prefixed;

  Key(
      String name,
      TableName table,
      List<String> columns,
      List<Integer> prefixes,
      int[] fields,
      List<Field> all) {
    this.name = name;
    this.table = table;
    this.columns = columns;
    this.prefixes = prefixes;
    this.fields = fields;
    parts = Arrays.stream(fields).mapToObj(all::get).collect(toList());
    exact = parts.stream().allMatch(Field::comparesAsBytes);
    prefixed = prefixes.stream().anyMatch(length -> length > 0);
  }

  public boolean isPrimary() {
    return name.equals(Index.PRIMARY);
  }

  public boolean isPrefixed() {
    return prefixed;
  }

  public boolean has(int field) {
    for (int own : fields) {
      if (own == field) {
        return true;
      }
    }
    return false;
  }

  /**
   * The key's value in a row of encoded fields, or null if part of it is NULL: that equals nothing.
   */
  public @Nullable String valueIn(@Nullable String[] row) {
    String value = null;
    for (int part = 0; part < fields.length; part++) {
      String field = row[fields[part]];
      if (field == null) {
        return null;
      }
      if (prefixed && prefixes.get(part) > 0) {
        byte[] start = cut(part, FieldBuffer.valueOf(field));
        field = start.length + ":" + new String(start, ISO_8859_1);
      }
      value = value == null ? field : value + ',' + field;
    }
    return value;
  }

  /** As much of a value as counts for this part of the key. */
  byte[] cut(int part, byte[] value) {
    int left = prefixes.get(part);
    boolean text = parts.get(part).codec.binding == Binding.TEXT;
    for (int end = 0; prefixes.get(part) > 0 && end < value.length; end++) {
      boolean startsLetter = !text || (value[end] & 0xC0) != 0x80;
      if (startsLetter && left-- == 0) {
        return Arrays.copyOf(value, end);
      }
    }
    return value;
  }

  Field part(int part) {
    return parts.get(part);
  }

  /** A part as it is compared in SQL, given an operand with its column's value. */
  String comparable(int part, String operand) {
    return prefixes.get(part) == 0
        ? parts.get(part).comparable(operand)
        : "SUBSTRING(" + operand + ", 1, " + prefixes.get(part) + ")";
  }

  /** A part as it is compared in SQL, in the table with this alias, such as "t." or none. */
  String column(int part, String alias) {
    return comparable(part, alias + Sql.name(columns.get(part)));
  }
}
