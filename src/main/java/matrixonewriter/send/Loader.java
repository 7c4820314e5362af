package matrixonewriter.send;

import static matrixonewriter.schema.TypeKind.JSON;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.StringJoiner;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import matrixonewriter.config.TableName;
import matrixonewriter.server.Sql;
import matrixonewriter.server.SqlBuffer;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;
import matrixonewriter.value.Binding;
import org.jspecify.annotations.Nullable;

/** Runs LOAD DATA from memory. */
public final class Loader {
  private static final int CHUNK_BYTES = 1 << 16;

  /**
   * An inline load that the server expects to have no more rows reserves no more ids than an INSERT
   * does.
   */
  private static final int INLINE_ROWS = 10_000;

  private static final int INLINE_BYTES = 1 << 20;

  private final Layout layout;
  private final boolean gzip;

  public Loader(Layout layout, boolean gzip) {
    this.layout = layout;
    this.gzip = gzip;
  }

  /**
   * Loads no row, which proves the privilege. On MatrixOne it also locks a keyed table, and makes
   * this node wait for the commits of the others.
   */
  public void loadNothing(TargetConnection connection) throws SQLException {
    // A load cannot even name a column of some types.
    int[] loadable = layout.select(field -> field.carrierType == null);
    load(
        connection,
        layout.table.name,
        loadable.length == 0 ? layout.allFields() : loadable,
        new Rows(0),
        new int[0],
        false);
  }

  /** Loads rows straight into the layout's table. An {@code inline} load does not lock it. */
  void loadDirectly(TargetConnection connection, Rows rows, int[] chosen, boolean inline)
      throws SQLException {
    if (!inline && !layout.quirks.localLoadUsesUpIds) {
      load(connection, layout.table.name, layout.allFields(), rows, chosen, false);
      return;
    }
    SqlBuffer sql = new SqlBuffer();
    for (int from = 0, to; from < chosen.length; from = to) {
      to = endOfInlineLoad(rows, chosen, from);
      LoadStream data = new LoadStream(rows, Arrays.copyOfRange(chosen, from, to), false);
      sql.clear().sql("LOAD DATA INLINE FORMAT = 'csv', DATA = ");
      data.appendInline(sql);
      sql.sql(into(layout.table.name, data.fieldFormat(), layout.allFields(), "", ", @spare"));
      requireLoaded(connection.execute(sql), to - from);
    }
  }

  /** The server takes the data's length over that of its first line for the number of rows. */
  private static int endOfInlineLoad(Rows rows, int[] chosen, int from) {
    byte[] bytes = rows.buffer.array();
    int start = rows.start(chosen[from]);
    int lineEnd = start;
    while (lineEnd < rows.start(chosen[from] + 1) && bytes[lineEnd] != '\n') {
      lineEnd++;
    }
    long room =
        Math.min(INLINE_BYTES, (long) INLINE_ROWS * (lineEnd - start)) - rows.bytes(chosen[from]);
    int to = from + 1;
    for (; to < chosen.length && room >= rows.bytes(chosen[to]); to++) {
      room -= rows.bytes(chosen[to]);
    }
    return to;
  }

  /** {@code rows} hold just {@code fields}. A numbered load also fills {@link Field#ROW_NUMBER}. */
  void load(
      TargetConnection connection,
      TableName table,
      int[] fields,
      Rows rows,
      int[] chosen,
      boolean numbered)
      throws SQLException {
    LoadStream data = new LoadStream(rows, chosen, numbered);
    String file = gzip ? "{'filepath'='rows', 'compression'='gzip'}" : "'rows'";
    String sql =
        "LOAD DATA LOCAL INFILE "
            + file
            + into(table, data.format(), fields, numbered ? ScratchTable.NUMBER + ", " : "", "");
    requireLoaded(
        connection.load(sql, new PacketStream(gzip ? compress(data) : data)), chosen.length);
  }

  private static void requireLoaded(long loaded, int sent) throws SQLException {
    if (loaded != sent) {
      throw new SQLException("the server loaded " + loaded + " rows where " + sent + " were sent");
    }
  }

  /** {@code before} and {@code after} stand around the fields in the list of columns. */
  private String into(TableName table, String format, int[] fields, String before, String after) {
    StringJoiner columns = new StringJoiner(", ", " (" + before, after + ")");
    StringJoiner conversions = new StringJoiner(", ", " SET ", "").setEmptyValue("");

    for (int index : fields) {
      Field field = layout.fields.get(index);
      String variable = "@field" + index;
      String conversion = conversion(field, variable);
      columns.add(conversion == null ? Sql.name(field.column.name) : variable);
      if (conversion != null) {
        conversions.add(Sql.name(field.column.name) + " = " + conversion);
      }
    }
    return " INTO TABLE " + Sql.name(table) + " " + format + columns + conversions;
  }

  /** MySQL would take a position for a label, and store text unconverted in another charset. */
  private @Nullable String conversion(Field field, String variable) {
    if (!layout.dialect.has(Trait.LOAD_CONVERTS_BY_SET) || field.carrierType != null) {
      return null;
    }
    if (!field.column.type.labels.isEmpty() && field.codec.binding == Binding.NUMBER) {
      return "CAST(" + variable + " AS UNSIGNED)";
    }
    return field.column.type.is(JSON) || !field.column.isUtf8()
        ? "CONVERT(" + variable + " USING utf8mb4)"
        : null;
  }

  private static InputStream compress(InputStream data) {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream(CHUNK_BYTES);
    try (GZIPOutputStream out = new QuickGzip(compressed)) {
      byte[] chunk = new byte[CHUNK_BYTES];
      for (int length = data.read(chunk); length > 0; length = data.read(chunk)) {
        out.write(chunk, 0, length);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new ByteArrayInputStream(compressed.toByteArray());
  }

  /** Higher levels take several times as long, and save a tenth. */
  private static final class QuickGzip extends GZIPOutputStream {
    QuickGzip(ByteArrayOutputStream out) throws IOException {
      super(out, CHUNK_BYTES);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
