package matrixonewriter.write;

import java.io.Serializable;
import java.util.List;
import matrixonewriter.config.WriteOptions;
import matrixonewriter.config.WriterException;
import matrixonewriter.conflict.ConflictStrategy;
import matrixonewriter.schema.Index;
import matrixonewriter.schema.Table;
import matrixonewriter.send.ColumnMapping;
import matrixonewriter.send.Layout;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.TableSignature;
import matrixonewriter.value.Codecs;
import matrixonewriter.value.DateFormats;
import org.jspecify.annotations.Nullable;

/** A table that has been read from the catalog, and how rows are to be written to it. */
public final class TargetTable implements Serializable {
  private static final long serialVersionUID = 1L;

  public final Table table;
  public final TableSignature signature;
  public final ColumnMapping mapping;
  public final WriteOptions options;
  public final ConflictStrategy strategy;
  final DateFormats dates;

  /** For a staging table, the keys of the table that its rows stand for. */
  private final @Nullable List<Index> stagedKeys;

  public TargetTable(
      Catalog.Entry entry, ColumnMapping mapping, WriteOptions options, DateFormats dates) {
    this(
        entry.table,
        entry.signature,
        mapping,
        options,
        ConflictStrategy.of(options.writeMode),
        dates,
        null);
  }

  private TargetTable(
      Table table,
      TableSignature signature,
      ColumnMapping mapping,
      WriteOptions options,
      ConflictStrategy strategy,
      DateFormats dates,
      @Nullable List<Index> stagedKeys) {
    this.table = table;
    this.signature = signature;
    this.mapping = mapping;
    this.options = options;
    this.strategy = strategy;
    this.dates = dates;
    this.stagedKeys = stagedKeys;
  }

  /** The staging table that takes this table's rows, with its own strategy for them. */
  public TargetTable stagedIn(
      Table staging, TableSignature stagingSignature, ConflictStrategy stagingStrategy) {
    return new TargetTable(
        staging, stagingSignature, mapping, options, stagingStrategy, dates, table.keys);
  }

  public TargetTable withSignature(TableSignature newer) {
    return new TargetTable(table, newer, mapping, options, strategy, dates, stagedKeys);
  }

  boolean isStaging() {
    return stagedKeys != null;
  }

  public Codecs codecs(Server server, Retry retry) {
    Codecs codecs =
        new Codecs(
            server.dialect(), options.decimalComma, dates, server.zone(retry)::offsetSeconds);
    return options.exactCopy ? codecs.keepingZeroDates() : codecs;
  }

  /** Refuses columns that the table cannot take, and a mode that it has no key for. */
  public Layout layout(Server server, Retry retry) {
    return layout(codecs(server, retry));
  }

  Layout layout(Codecs codecs) {
    Layout layout =
        new Layout(
            table,
            stagedKeys == null ? table.keys : stagedKeys,
            mapping,
            codecs,
            !options.exactCopy);
    if (strategy.overwrites() && !layout.keys.areSupplied()) {
      throw new WriterException(
          "writeMode "
              + options.writeMode
              + " needs a primary or unique key whose columns are all in column, and "
              + table.name
              + " has none, so it could only append copies. Use insert, or add a key");
    }
    return layout;
  }
}
