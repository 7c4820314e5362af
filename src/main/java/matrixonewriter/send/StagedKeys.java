package matrixonewriter.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.Arrays;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Table;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.value.Refusal;
import org.jspecify.annotations.Nullable;

/** A run of a staging table's rows, read back with just the fields that planning needs. */
public final class StagedKeys {
  /** The other fields are NULL. */
  public final Rows rows;

  private final long[] numbers;

  /** Reads the rows whose {@link Field#ROW_NUMBER} is {@code first} or one of the next ones. */
  public StagedKeys(TargetConnection connection, Layout target, Table staging, long first, int span)
      throws SQLException {
    rows = new Rows(target.fields.size());
    numbers = new long[span];
    int[] compared = target.comparedFields();
    String number = Field.ROW_NUMBER.name;
    connection.stream(
        "SELECT "
            + KeyLookup.selectList(target, compared)
            + ", "
            + number
            + ", "
            + (staging.columns.contains(Field.DELETE_FLAG) ? Field.DELETE_FLAG.name : "0")
            + " FROM "
            + Sql.name(staging.name)
            + " WHERE "
            + number
            + " BETWEEN "
            + first
            + " AND "
            + (first + span - 1)
            + " ORDER BY "
            + number,
        result -> add(result, target, compared));
  }

  private void add(byte[] @Nullable [] result, Layout target, int[] compared) {
    for (int field = 0; field < target.fields.size(); field++) {
      int column = Arrays.binarySearch(compared, field);
      byte[] value = column < 0 ? null : result[column];
      if (value == null) {
        rows.buffer.putNull();
        if (field == target.autoIncrement) {
          rows.generatedIds.set(rows.count());
        }
      } else {
        try {
          target.fields.get(field).codec.encodeStored(value, rows.buffer);
        } catch (Refusal e) {
          throw new WriterException("a staged value is not as the job wrote it", e);
        }
      }
      rows.endField(field);
    }
    numbers[rows.count()] =
        Long.parseLong(new String(requireNonNull(result[compared.length]), UTF_8));
    rows.deletes.set(rows.count(), requireNonNull(result[compared.length + 1])[0] == '1');
    rows.endRow();
  }

  public long number(int row) {
    return numbers[row];
  }
}
