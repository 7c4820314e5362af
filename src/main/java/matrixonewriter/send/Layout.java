package matrixonewriter.send;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Sql;
import matrixonewriter.server.Table;
import matrixonewriter.server.TableColumn;
import matrixonewriter.value.Codecs;
import org.jspecify.annotations.Nullable;

/**
 * How a job's records map onto one table: the fields that are sent, and the keys that they supply.
 */
public final class Layout {
  public static final int NONE = -1;

  public final boolean matrixOne;

  /** Where rows go: the target, or its staging table. */
  public final TableName table;

  /** The columns in the order of the reader's record. */
  public final List<String> listed;

  /** In table order. */
  public final List<Field> fields;

  /** The unique keys that the writer can compare by itself, the primary one first. */
  public final List<Key> keys = new ArrayList<>();

  /** The foreign keys to other tables. */
  public final List<Key> parents = new ArrayList<>();

  /** Each foreign key to the table itself, as the referring fields and the fields referred to. */
  public final Map<Key, Key> selfReferences = new LinkedHashMap<>();

  /** The AUTO_INCREMENT field, or {@link #NONE}. */
  public final int autoIncrement;

  /** Whether the table has an AUTO_INCREMENT column that is not sent. */
  public final boolean drawsUnlisted;

  /** Whether the server may refuse a row for a reason other than one of {@link #keys}. */
  public final boolean serverJudges;

  /** Whether what is stored for a row can depend on other rows, or on their order. */
  public final boolean rowsInteract;

  /** Whether the table has any primary or unique key. */
  public final boolean keyed;

  public final Quirks quirks;

  /**
   * Whether a delete and an insert equal an update: it assigns every column, and no other table
   * would notice.
   */
  public final boolean updatesWholeRow;

  /** Why a bulk load would not be exact, or null. */
  public final @Nullable String loadObstacle;

  /**
   * {@code staging} is a table with the sent columns and their keys, where rows go in the target's
   * place.
   */
  public Layout(
      Table target,
      @Nullable TableName staging,
      List<String> columns,
      List<String> updateColumns,
      Codecs codecs) {
    matrixOne = codecs.matrixOne;
    table = staging == null ? target.name : staging;
    listed = columns.stream().map(column -> target.column(column).name).collect(toList());
    fields = fields(target, updateColumns, codecs);
    autoIncrement =
        IntStream.range(0, fields.size())
            .filter(index -> fields.get(index).column.autoIncrement)
            .findFirst()
            .orElse(NONE);

    drawsUnlisted =
        autoIncrement == NONE && target.columns.stream().anyMatch(column -> column.autoIncrement);

    List<String> obstacles = new ArrayList<>();
    boolean uncomparedKey = false;
    for (Table.UniqueKey key : target.keys) {
      int[] supplied = comparableFields(key.columns);
      if (supplied != null) {
        // A staging table cannot have a primary key that is NULL until the target draws it.
        boolean nullable =
            staging != null && Arrays.stream(supplied).anyMatch(field -> field == autoIncrement);
        keys.add(
            new Key(
                nullable && key.isPrimary() ? "primary key" : key.name,
                table,
                key.columns,
                supplied));
      } else if (staging == null
          && key.columns.stream().noneMatch(column -> neverRepeats(target.column(column)))) {
        uncomparedKey = true;
        obstacles.add("only the server can compare values of the key " + key.name);
      }
    }
    for (Table.ForeignKey reference :
        target.foreignKeys == null
            ? Collections.<Table.ForeignKey>emptyList()
            : target.foreignKeys) {
      addReference(target, reference);
    }
    for (Field field : fields) {
      if (!codecs.loads(field.column)) {
        obstacles.add("column " + field.column.name + " is " + field.column.type);
      }
    }
    boolean foreignKeys = staging == null && target.hasParents();
    serverJudges =
        uncomparedKey
            || foreignKeys
            || fields.stream().anyMatch(field -> field.codec.leavesJudgingToServer());
    keyed = staging == null ? !target.keys.isEmpty() : !keys.isEmpty();
    rowsInteract =
        keyed || foreignKeys || !parents.isEmpty() || drawsUnlisted || autoIncrement != NONE;
    updatesWholeRow =
        fields.stream().allMatch(field -> field.updatable)
            && (staging != null || (fields.size() == target.columns.size() && !target.hasChildren));
    quirks = new Quirks(target, this, staging != null);
    loadObstacle = obstacles.isEmpty() ? quirks.loadObstacle : obstacles.get(0);
  }

  private List<Field> fields(Table target, List<String> updateColumns, Codecs codecs) {
    List<String> updatable =
        updateColumns.stream().map(column -> target.column(column).name).collect(toList());
    for (String column : updatable) {
      if (!listed.contains(column)) {
        throw new WriterException("updateColumn '" + column + "' is not in column");
      }
    }
    Set<TableColumn> inKeys = new HashSet<>();
    target.keys.forEach(key -> key.columns.forEach(column -> inKeys.add(target.column(column))));
    List<Field> all = new ArrayList<>();
    for (TableColumn column : target.columns) {
      int source = listed.indexOf(column.name);
      boolean inKey = inKeys.contains(column);
      if (source >= 0) {
        all.add(
            new Field(
                column,
                codecs.of(column, inKey),
                source,
                inKey,
                updatable.isEmpty() || updatable.contains(column.name)));
      } else if (inKey && column.defaultValue != null && !column.autoIncrement) {
        all.add(new Field(column, codecs.of(column, true), Field.DEFAULT, true, false));
      } else if (!column.hasDefault()) {
        throw new WriterException(
            "column '"
                + column.name
                + "' of "
                + target.name
                + " is NOT NULL and has no default, so column must list it");
      }
    }
    return all;
  }

  private void addReference(Table target, Table.ForeignKey reference) {
    int[] referring = comparableFields(reference.columns);
    if (referring == null) {
      return;
    }
    Key parent =
        new Key(
            String.join(", ", reference.columns),
            reference.parent,
            reference.parentColumns,
            referring);
    int[] referred = comparableFields(reference.parentColumns);
    if (!reference.parent.equals(target.name)) {
      parents.add(parent);
    } else if (referred != null && table.equals(target.name)) {
      selfReferences.put(parent, new Key(parent.name, table, reference.parentColumns, referred));
    }
  }

  private int @Nullable [] comparableFields(List<String> columns) {
    int[] found = columns.stream().mapToInt(this::fieldOf).toArray();
    return Arrays.stream(found)
            .allMatch(field -> field != NONE && !fields.get(field).codec.leavesJudgingToServer())
        ? found
        : null;
  }

  private int fieldOf(String column) {
    return IntStream.range(0, fields.size())
        .filter(index -> fields.get(index).column.name.equalsIgnoreCase(column))
        .findFirst()
        .orElse(NONE);
  }

  /** Whether the server fills the column with a new value each time, or with NULL. */
  private boolean neverRepeats(TableColumn column) {
    return fieldOf(column.name) == NONE
        && (column.defaultExpression == null
            || column.defaultExpression.toLowerCase(Locale.ROOT).contains("uuid()"));
  }

  /** Whether the reader's values pick out stored rows, which update and replace depend on. */
  public boolean suppliesKey() {
    return keys.stream()
        .anyMatch(
            key ->
                Arrays.stream(key.fields)
                    .anyMatch(field -> fields.get(field).source != Field.DEFAULT));
  }

  public int[] select(Predicate<Field> wanted) {
    return IntStream.range(0, fields.size())
        .filter(index -> wanted.test(fields.get(index)))
        .toArray();
  }

  /** What an update may assign in a row that this key found. */
  public int[] updatableBesides(Key key) {
    return IntStream.range(0, fields.size())
        .filter(index -> fields.get(index).updatable && !key.has(index))
        .toArray();
  }

  public List<String> names(int[] chosen) {
    return Arrays.stream(chosen).mapToObj(index -> fields.get(index).column.name).collect(toList());
  }

  public List<String> names() {
    return names(allFields());
  }

  public int[] allFields() {
    return select(field -> true);
  }

  /**
   * In a VALUES or SET clause, MatrixOne turns a label into a position, and then looks that
   * position up as a label once more. A load and a SELECT clause are free of this.
   */
  boolean convertsTwice(int field) {
    return matrixOne && fields.get(field).column.hasPositionForLabel();
  }

  /** Whether an update assigns the field without comparing it with the stored value first. */
  public boolean assignsAlways(int index) {
    Field field = fields.get(index);
    return field.updatable && (!field.inKey || field.codec.leavesJudgingToServer());
  }

  /** All fields that are in any unique key, as if they were one. */
  public Key keyFields() {
    int[] all = select(field -> field.inKey && !field.codec.leavesJudgingToServer());
    return new Key("", table, names(all), all);
  }

  List<String> comparables(Key key) {
    List<String> columns = new ArrayList<>();
    for (int part = 0; part < key.fields.length; part++) {
      String column = Sql.name(key.columns.get(part));
      String type = fields.get(key.fields[part]).codec.comparedAs();
      columns.add(type == null ? column : "CAST(" + column + " AS " + type + ")");
    }
    return columns;
  }
}
