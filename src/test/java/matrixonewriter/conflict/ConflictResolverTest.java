package matrixonewriter.conflict;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.emptyMap;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.Index;
import matrixonewriter.schema.MysqlTypes;
import matrixonewriter.schema.Table;
import matrixonewriter.schema.TableFeatures;
import matrixonewriter.send.Action;
import matrixonewriter.send.ColumnMapping;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Rows;
import matrixonewriter.server.Dialect;
import matrixonewriter.testing.TableModel;
import matrixonewriter.testing.TableModel.Fate;
import matrixonewriter.value.Codecs;
import matrixonewriter.value.DateFormats;
import matrixonewriter.value.Refusal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Plans for seeded random tables and rows, run statement by statement on a table in memory, end as
 * if the rows had been written one at a time.
 */
class ConflictResolverTest {
  private static final List<String> COLUMNS = asList("a", "b", "c", "d", "w", "n");
  private static final int VERSION = 4;
  private static final int SERIAL = 5;
  private static final TableName NAME = new TableName("d", "t");

  private Random random;
  private TableModel model;
  private TableModel table;
  private Layout layout;
  private List<Integer> updatable;
  private final Set<Object> seen = new HashSet<>();

  @ParameterizedTest
  @ValueSource(strings = {"insert", "insert ignore", "update", "replace"})
  void aPlanEndsAsOneRowAtATimeWould(String mode) throws Refusal {
    ConflictStrategy strategy =
        ConflictStrategy.valueOf(mode.toUpperCase(Locale.ROOT).replace(' ', '_'));
    for (int seed = 0; seed < 1500; seed++) {
      random = new Random(seed * 7919L);
      describeTable(strategy);
      int domain = new int[] {4, 12, 60}[random.nextInt(3)];
      for (int batch = 0; batch < 3; batch++) {
        playBatch(mode, strategy, domain, mode + ", seed " + seed);
      }
    }
    Set<Object> expected = new HashSet<>(asList(Fate.WRITTEN, Action.Kind.INSERT));
    if (strategy.overwrites()) {
      expected.addAll(asList(Fate.SKIPPED, Fate.DELETED, Action.Kind.DELETE));
      expected.add(mode.equals("update") ? Action.Kind.UPDATE : Action.Kind.RESET);
    }
    assertTrue(seen.containsAll(expected), seen::toString);
  }

  private void describeTable(ConflictStrategy strategy) {
    model = new TableModel();
    model.keys.add(random.nextInt(3) == 0 ? new int[] {1, 0} : new int[] {0});
    boolean lone = model.keys.get(0).length == 1;
    if (random.nextBoolean()) {
      model.keys.add(new int[] {2});
      model.prefixed = random.nextInt(3) == 0 ? 2 : TableModel.NONE;
    }
    if (random.nextInt(3) == 0) {
      model.keys.add(new int[] {3, 1});
    }
    model.autoIncrement = lone && random.nextInt(3) == 0 ? 0 : TableModel.NONE;
    model.hasChildren = lone && random.nextBoolean();
    model.version = strategy.overwrites() && random.nextBoolean() ? VERSION : TableModel.NONE;
    table = model.sameKeys();
    updatable = new ArrayList<>(asList(0, 1, 2, 3, VERSION, SERIAL));
    if (strategy.keepsStoredValues() && random.nextBoolean()) {
      updatable.removeIf(column -> column < VERSION && random.nextBoolean());
    }
    List<Column> columns = new ArrayList<>();
    for (int place = 0; place < COLUMNS.size(); place++) {
      columns.add(
          Column.builder(COLUMNS.get(place), MysqlTypes.parse(place == 2 ? "varchar(9)" : "int"))
              .autoIncrement(place == model.autoIncrement)
              .build());
    }
    List<Index> keys = new ArrayList<>();
    for (int[] key : model.keys) {
      keys.add(
          new Index(
              keys.isEmpty() ? "PRIMARY" : "key" + keys.size(),
              Arrays.stream(key).mapToObj(COLUMNS::get).collect(toList()),
              Arrays.stream(key)
                  .mapToObj(column -> column == model.prefixed ? 1 : 0)
                  .collect(toList())));
    }
    layout =
        new Layout(
            new Table(
                NAME,
                columns,
                keys,
                emptyList(),
                model.hasChildren ? singletonList(singletonList("a")) : emptyList(),
                TableFeatures.NONE),
            keys,
            new ColumnMapping(
                COLUMNS,
                updatable.stream().map(COLUMNS::get).collect(toList()),
                model.version == VERSION ? "w" : null,
                null),
            new Codecs(
                Dialect.MATRIXONE_4, false, new DateFormats(emptyMap(), emptyList()), second -> 0),
            true);
  }

  private void playBatch(String mode, ConflictStrategy strategy, int domain, String context)
      throws Refusal {
    if (model.hasChildren) {
      model.withChild.addAll(model.rows);
      table.withChild.addAll(table.rows);
    }
    List<Integer[]> given = new ArrayList<>();
    List<Fate> fates = new ArrayList<>();
    BitSet deletes = new BitSet();
    for (int count = 1 + random.nextInt(40); given.size() < count; ) {
      Integer[] row = randomRow(domain);
      boolean delete = strategy.overwrites() && row[0] != null && random.nextInt(6) == 0;
      deletes.set(given.size(), delete);
      given.add(row);
      fates.add(delete ? model.delete(row) : model.write(row, mode, updatable));
    }
    Rows rows = encode(given);
    rows.deletes.or(deletes);
    List<Fate> planned = new ArrayList<>();
    while (planned.size() < given.size()) {
      ConflictResolver resolver =
          new ConflictResolver(
              layout, strategy, random.nextBoolean(), rows, planned.size(), given.size());
      Rows stored = encode(table.rows);
      for (int row = 0; row < stored.count(); row++) {
        resolver.addStored(stored.encoded(row, layout.comparedFields()));
      }
      BatchPlan plan = resolver.resolve();
      assertTrue(plan.to > plan.from, context);
      plan.actions.forEach(action -> run(action, given, context));
      IntStream.range(plan.from, plan.to).forEach(row -> planned.add(fate(plan, row)));
    }
    seen.addAll(planned);
    assertEquals(fates, planned, context);
    assertEquals(TableModel.show(model.rows), TableModel.show(table.rows), context);
    assertEquals(TableModel.show(model.withChild), TableModel.show(table.withChild), context);
  }

  private Integer[] randomRow(int domain) {
    Integer[] row = new Integer[COLUMNS.size()];
    Integer together = random.nextBoolean() ? random.nextInt(domain) : null;
    for (int column = 0; column < VERSION; column++) {
      boolean nullable = column > 1 || column == model.autoIncrement;
      row[column] =
          nullable && random.nextInt(8) == 0
              ? null
              : together != null ? together : (Integer) random.nextInt(domain);
    }
    row[VERSION] = random.nextInt(8) == 0 ? null : random.nextInt(12);
    row[SERIAL] = random.nextInt(1_000_000);
    return row;
  }

  private Rows encode(List<Integer[]> given) throws Refusal {
    Rows rows = new Rows(COLUMNS.size());
    for (Integer[] row : given) {
      for (int field = 0; field < row.length; field++) {
        if (row[field] == null) {
          rows.buffer.putNull();
        } else {
          layout.fields.get(field).codec.encode(row[field].toString(), rows.buffer);
        }
        rows.endField(field);
      }
      rows.generatedIds.set(rows.count(), model.autoIncrement == 0 && row[0] == null);
      rows.endRow();
    }
    return rows;
  }

  private static Fate fate(BatchPlan plan, int row) {
    if (plan.rejected.stream().anyMatch(clash -> clash.row == row)) {
      return Fate.REJECTED;
    }
    return plan.skipped.get(row)
        ? Fate.SKIPPED
        : plan.deleted.get(row) ? Fate.DELETED : Fate.WRITTEN;
  }

  /** As a strict server would: each row finds exactly one other, and no key is ever held twice. */
  private void run(Action action, List<Integer[]> given, String context) {
    seen.add(action.kind);
    List<Integer> order = Arrays.stream(action.rows).boxed().collect(toList());
    Collections.shuffle(order, random);
    for (int index : order) {
      Integer[] row = given.get(index);
      Integer[] stored = row.clone();
      if (action.kind == Action.Kind.INSERT) {
        table.rows.add(stored);
      } else {
        List<Integer[]> found =
            table.rows.stream()
                .filter(one -> table.sharesKey(one, row, action.key().fields))
                .collect(toList());
        assertEquals(1, found.size(), context);
        stored = found.get(0);
        for (int field : action.assigned) {
          stored[field] = row[field];
        }
      }
      if (action.kind == Action.Kind.DELETE) {
        table.rows.remove(stored);
        table.withChild.remove(stored);
      } else {
        assertEquals(emptyList(), table.holders(stored, stored), context);
      }
    }
  }
}
