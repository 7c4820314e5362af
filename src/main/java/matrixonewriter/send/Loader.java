package matrixonewriter.send;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.StringJoiner;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import matrixonewriter.config.TableName;
import matrixonewriter.server.Link;
import matrixonewriter.server.Sql;
import matrixonewriter.server.Trait;
import matrixonewriter.value.Binding;
import org.jspecify.annotations.Nullable;

/** Runs LOAD DATA LOCAL from memory. */
public final class Loader {
  private static final int CHUNK_BYTES = 1 << 16;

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
  public void loadNothing(Link link) throws SQLException {
    // A load cannot even name a column of some types.
    int[] loadable = layout.select(field -> field.carrierType == null);
    load(
        link,
        layout.table.name,
        loadable.length == 0 ? layout.allFields() : loadable,
        new Rows(0),
        new int[0],
        false);
  }

  /** {@code rows} hold just {@code fields}. A numbered load also fills {@link Field#ROW_NUMBER}. */
  void load(Link link, TableName table, int[] fields, Rows rows, int[] chosen, boolean numbered)
      throws SQLException {
    StringJoiner columns = new StringJoiner(", ", " (", ")");
    StringJoiner conversions = new StringJoiner(", ", " SET ", "").setEmptyValue("");
    if (numbered) {
      columns.add(ScratchTable.NUMBER);
    }
    for (int index : fields) {
      Field field = layout.fields.get(index);
      String variable = "@field" + index;
      String conversion = conversion(field, variable);
      columns.add(conversion == null ? Sql.name(field.column.name) : variable);
      if (conversion != null) {
        conversions.add(Sql.name(field.column.name) + " = " + conversion);
      }
    }
    LoadStream data = new LoadStream(rows, chosen, numbered);
    String file = gzip ? "{'filepath'='rows', 'compression'='gzip'}" : "'rows'";
    long loaded =
        link.load(
            "LOAD DATA LOCAL INFILE "
                + file
                + " INTO TABLE "
                + Sql.name(table)
                + " "
                + data.format()
                + columns
                + conversions,
            new PacketStream(gzip ? compress(data) : data));
    if (loaded != chosen.length) {
      throw new SQLException(
          "the server loaded " + loaded + " rows where " + chosen.length + " were sent");
    }
  }

  /** MySQL would take a position for a label, and store text unconverted in another charset. */
  private @Nullable String conversion(Field field, String variable) {
    if (!layout.dialect.has(Trait.LOAD_CONVERTS_BY_SET) || field.carrierType != null) {
      return null;
    }
    if (!field.column.labels.isEmpty() && field.codec.binding == Binding.NUMBER) {
      return "CAST(" + variable + " AS UNSIGNED)";
    }
    return field.column.kind.equals("json") || !field.column.utf8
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
