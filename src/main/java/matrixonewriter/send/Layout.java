package matrixonewriter.send;

import static java.util.stream.Collectors.toList;
import static matrixonewriter.schema.TypeKind.CHAR;
import static matrixonewriter.schema.TypeKind.DATE;
import static matrixonewriter.schema.TypeKind.DATETIME;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.DOUBLE;
import static matrixonewriter.schema.TypeKind.FLOAT;
import static matrixonewriter.schema.TypeKind.INSTANT;
import static matrixonewriter.schema.TypeKind.INTEGER;
import static matrixonewriter.schema.TypeKind.VARCHAR;
import static matrixonewriter.schema.TypeKind.YEAR;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.Index;
import matrixonewriter.schema.Table;
import matrixonewriter.server.Dialect;
import matrixonewriter.server.Sql;
import matrixonewriter.server.Trait;
import matrixonewriter.value.Codecs;
import org.jspecify.annotations.Nullable;

/** How a job's records map onto one table: the fields that are sent, and the keys they supply. */
public final class Layout {
  public static final int NONE = -1;

  public final Table table;
  public final Dialect dialect;
  public final ColumnMapping mapping;

  /** In table order. */
  public final List<Field> fields;

  public final Keys keys;

  /** The keys by which a delete names its row. A staging table may itself lack them. */
  public final List<Key> identityKeys;

  /** The AUTO_INCREMENT field, or {@link #NONE}. */
  public final int autoIncrement;

  /** The field of versionColumn, or {@link #NONE}. */
  public final int version;

  /** Whether the server may refuse a row for a reason other than one of the unique keys. */
  public final boolean serverJudges;

  public final Quirks quirks;

  /** For a staging table, {@code targetKeys} are those of the table that its rows stand for. */
  public Layout(
      Table table,
      List<Index> targetKeys,
      ColumnMapping mapping,
      Codecs codecs,
      boolean followsForeignKeys) {
    this.table = table;
    this.mapping = mapping;
    dialect = codecs.dialect;
    fields = Field.all(table, targetKeys, mapping, codecs);
    keys = new Keys(table, fields, followsForeignKeys);
    identityKeys = keys.comparable(targetKeys);
    int[] numbered = select(field -> field.column.autoIncrement);
    autoIncrement = numbered.length == 0 ? NONE : numbered[0];
    version = mapping.versionColumn == null ? NONE : versionField(mapping.versionColumn);
    serverJudges =
        keys.uncompared != null
            || table.hasParents()
            || table.features.unusual != null
            || fields.stream().anyMatch(field -> field.judgedByServer);
    quirks = new Quirks(table, keys.unique, dialect);
  }

  private int versionField(String column) {
    int field = keys.fieldOf(column);
    if (field == NONE
        || !fields
            .get(field)
            .column
            .type
            .is(INTEGER, DECIMAL, FLOAT, DOUBLE, YEAR, DATE, DATETIME, INSTANT, CHAR, VARCHAR)) {
      throw new WriterException(
          "versionColumn '"
              + column
              + "' must be a number, a date or a VARCHAR that the job stores in "
              + table.name);
    }
    return field;
  }

  /** Why only the server can judge this table's rows, or null if a direct load is exact. */
  public @Nullable String directObstacle() {
    if (!dialect.has(Trait.DIRECT_LOAD)) {
      return "the direct load is untested on this version of the server";
    }
    if (table.features.unusual != null) {
      return "the table's definition has " + table.features.unusual;
    }
    if (keys.uncompared != null) {
      return "only the server can compare values of the key " + keys.uncompared;
    }
    for (Field field : fields) {
      if (field.carrierType != null) {
        return "column " + field.column.name + " is " + field.column.type;
      }
    }
    return quirks.directObstacle;
  }

  public boolean isGenerated(String listedColumn) {
    return table.hasColumn(listedColumn) && table.column(listedColumn).generated;
  }

  public boolean isKeyed() {
    return !table.keys.isEmpty();
  }

  /** Whether the table has an AUTO_INCREMENT column that is not sent. */
  public boolean generatesUnlistedId() {
    return autoIncrement == NONE && table.columns.stream().anyMatch(column -> column.autoIncrement);
  }

  /** Whether the order of rows matters even where they share no key. */
  public boolean orderMatters() {
    return table.hasParents()
        || generatesUnlistedId()
        || autoIncrement != NONE
        || keys.uncompared != null;
  }

  /** Whether a delete and an insert equal an update: all is assigned, and no child would notice. */
  public boolean updatesWholeRow() {
    return fields.stream().allMatch(field -> field.updatable)
        && unsentColumns().isEmpty()
        && !table.hasChildren();
  }

  /** The columns that keep their default in a new row. */
  public List<Column> unsentColumns() {
    return table.columns.stream()
        .filter(column -> !column.generated && keys.fieldOf(column.name) == NONE)
        .collect(toList());
  }

  /** The fields of a stored row that a conflict's outcome depends on. */
  public int[] comparedFields() {
    IntStream inKeys = Arrays.stream(select(field -> field.inKey && !field.judgedByServer));
    IntStream referenced = keys.referenced.stream().flatMapToInt(Arrays::stream);
    return IntStream.concat(
            IntStream.concat(inKeys, referenced), IntStream.of(version, autoIncrement))
        .filter(field -> field != NONE)
        .distinct()
        .sorted()
        .toArray();
  }

  public int[] select(Predicate<Field> wanted) {
    return IntStream.range(0, fields.size())
        .filter(index -> wanted.test(fields.get(index)))
        .toArray();
  }

  public int[] allFields() {
    return select(field -> true);
  }

  /** Whether an update assigns the field without comparing it with the stored value first. */
  public boolean assignsUnseen(int index) {
    Field field = fields.get(index);
    return !field.inKey || field.judgedByServer || !field.comparesAsBytes();
  }

  public List<String> names(int[] chosen) {
    return Arrays.stream(chosen).mapToObj(index -> fields.get(index).column.name).collect(toList());
  }

  String sqlName() {
    return Sql.name(table.name);
  }
}
