package matrixonewriter.source.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static matrixonewriter.schema.TypeKind.CHAR;
import static matrixonewriter.schema.TypeKind.INSTANT;

import java.util.List;
import matrixonewriter.schema.DataType;
import matrixonewriter.source.ChangedKeys;
import matrixonewriter.source.LoggedTable;
import org.jspecify.annotations.Nullable;

/** Takes a table's keys from the changes of one of its relations. */
final class LoggedRelation {
  private final LoggedTable table;
  private final boolean logsOld;
  private final boolean utf8;
  private final List<String> names;

  /** The log is in the database's own encoding. */
  LoggedRelation(LoggedTable table, PostgresRelations.Relation relation, boolean utf8) {
    this.table = table;
    this.utf8 = utf8;
    logsOld = relation.logsOld(table.locator);
    names =
        table.locator.stream()
            .map(column -> new String(column.name.getBytes(UTF_8), ISO_8859_1))
            .collect(toList());
  }

  void take(DecodedChange change, ChangedKeys into) {
    boolean adds = change.action.equals("INSERT");
    int events =
        adds
            ? ChangedKeys.ADDED
            : change.action.equals("DELETE") ? ChangedKeys.DELETED : ChangedKeys.UPDATED;
    if (change.action.equals("TRUNCATE") || (!adds && !logsOld)) {
      into.addAnywhere(table);
    } else if (!into.isAnywhere(table)) {
      for (@Nullable String[] row : change.values(names)) {
        byte[] @Nullable [] key = new byte[row.length][];
        for (int part = 0; part < row.length; part++) {
          String value = row[part];
          key[part] = value == null ? null : spell(table.locator.get(part).type, value);
        }
        into.add(table, key, events);
      }
    }
  }

  private byte @Nullable [] spell(DataType type, String value) {
    if (type.isBinary()) {
      return CopyLines.fromHex(value.getBytes(ISO_8859_1), "\\x".length(), value.length());
    }
    if (!utf8 && !US_ASCII.newEncoder().canEncode(value)) {
      return null;
    }
    String spelt =
        type.is(CHAR)
            ? value.replaceFirst(" +\\z", "")
            : type.is(INSTANT) && value.endsWith("+00") ? value + ":00" : value;
    return spelt.getBytes(ISO_8859_1);
  }
}
