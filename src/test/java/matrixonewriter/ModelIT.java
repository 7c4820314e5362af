package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import matrixonewriter.server.Trait;
import matrixonewriter.testing.BorrowedTraits;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Json;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.TableModel;
import matrixonewriter.testing.TableModel.Fate;
import matrixonewriter.testing.TestHost;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Random tables, rows, modes and routes must end as a one-row-at-a-time model says. */
class ModelIT extends DatabaseTest {
  private static final int SEEDS = Integer.getInteger("seeds", 25);

  /** The traits whose statements MySQL can run too. */
  private static final List<Trait> BORROWED =
      asList(
          Trait.COMPUTE_NODES,
          Trait.LOAD_LOCKS_TABLE,
          Trait.LOCKS_ONLY_ITS_KEYS,
          Trait.REINSERT_BEATS_UPDATE,
          Trait.UNSIZED_LARGE_OBJECTS,
          Trait.SET_COMMITS,
          Trait.KEY_CHECK_CRASHES_ON_TYPES,
          Trait.VALUES_CONVERT_ENUM_TWICE,
          Trait.LABELS_NEED_CONSTANTS,
          Trait.JOINED_UPDATE_LACKS_TYPES,
          Trait.UPSERT_FAILS_BESIDE_FOREIGN_KEYS,
          Trait.BINARY_KEY_SORT_PANICS,
          Trait.NULL_LOSES_INDEX_ENTRIES,
          Trait.INSERT_SELECT_SKIPS_KEY_CHECK,
          Trait.SUSPECTED_REPEAT_IS_SYNTAX_ERROR,
          Trait.UPDATE_SKIPS_CHECKS,
          Trait.LOAD_IGNORES_TIME_ZONE,
          Trait.LOCKING_READ_TAKES_NO_SUBQUERY);

  private Random random;
  private RandomTable table;
  private TableModel model;

  static Stream<Arguments> seeds() {
    return IntStream.range(Integer.getInteger("firstSeed", 0), SEEDS)
        .boxed()
        .flatMap(seed ->
            Stream.of(
                Arguments.of(seed, "load"), Arguments.of(seed, seed % 3 == 0 ? "auto" : "insert")));
  }

  @ParameterizedTest(name = "seed {0} by {1}")
  @MethodSource("seeds")
  void endsAsTheModelPredicts(int seed, String method) {
    random = new Random(seed * 7919L);
    table = new RandomTable(db, random);
    model = table.model;
    int domain = table.pick(6, 40, 400);
    for (String mode :
        asList(
            "insert ignore",
            table.pick("insert", "update", "replace"),
            table.pick("insert ignore", "update", "update", "replace"))) {
      runJob(
          mode,
          method,
          domain,
          "seed " + seed + " by " + method + ": " + table.schema + " " + mode);
    }
    assertEquals("child parent t", db.text("SHOW TABLES"));
  }

  static IntStream seedsWithTraits() {
    return IntStream.range(0, SEEDS);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seedsWithTraits")
  void theWaysAroundMatrixOnesFaultsDoNoHarmOnMysql(int seed) throws Exception {
    assumeFalse(db.server.isMatrixOne(), "the server has its own traits");
    List<Trait> traits = new ArrayList<>(BORROWED);
    Random dice = new Random(seed);
    traits.removeIf(trait -> seed % 2 == 1 && dice.nextBoolean());
    try (BorrowedTraits borrowed = new BorrowedTraits(traits)) {
      endsAsTheModelPredicts(seed, seed % 3 == 0 ? "insert" : "load");
    }
  }

  private void runJob(String mode, String method, int domain, String context) {
    boolean overwrites = !mode.startsWith("insert");
    boolean deletes = overwrites && random.nextInt(3) == 0;
    model.version = overwrites && random.nextInt(3) == 0 ? RandomTable.VERSION : TableModel.NONE;
    // A clash that shows only at publishing fails the job, which PublishIT covers.
    boolean publish =
        random.nextInt(3) == 0
            && model.selfReference == TableModel.NONE
            && !mode.equals("insert")
            && !(mode.equals("update") && model.keys.size() > 1);
    List<Integer> updatable = new ArrayList<>(asList(0, 1, 2, 3, 4, 5, 6));
    if (mode.equals("update") && random.nextBoolean()) {
      updatable.removeIf(column -> column < RandomTable.PARENT && random.nextBoolean());
    }
    if (mode.equals("update") && table.keysStayFixed) {
      updatable.removeIf(column -> column < RandomTable.PARENT);
    }
    List<String> columns = new ArrayList<>(RandomTable.COLUMNS);
    Map<String, Object> settings =
        Json.map(
            "column",
            columns,
            "loadMethod",
            method,
            "writeMode",
            mode,
            "batchSize",
            table.pick(null, null, 7, 100),
            "updateColumn",
            updatable.size() < columns.size()
                ? updatable.stream().map(columns::get).collect(toList())
                : null,
            "versionColumn",
            model.version == TableModel.NONE ? null : "w",
            "deleteWhen",
            deletes ? Json.map("column", "op", "values", singletonList("D")) : null,
            "publish",
            publish ? "append" : null);
    if (deletes) {
      columns.add("op");
    }
    table.addChildren();
    Prediction prediction = new Prediction(mode, updatable, publish, deletes);
    List<Object[]> rows = new ArrayList<>();
    for (int count = table.pick(3, 40, 200); count > 0; count--) {
      Integer[] row = table.randomRow(domain);
      boolean delete = deletes && random.nextInt(5) == 0;
      if (prediction.add(row, delete)) {
        rows.add(Arrays.copyOf(table.spell(row, delete), columns.size()));
      }
    }
    prediction.publish();
    if (db.server.isMatrixOne() && random.nextInt(3) == 0) {
      // Flushed rows take other paths through the server than fresh ones.
      db.execute("SELECT mo_ctl('dn', 'flush', '" + db.name + ".t')");
    }
    TestHost job = db.job();
    settings.forEach((key, value) -> job.with(key, value));
    Outcome outcome = job.run(rows);
    check(outcome, prediction, context + " " + settings + "\n" + outcome);
  }

  private void check(Outcome outcome, Prediction prediction, String context) {
    assertTrue(outcome.ok(), context);
    assertSame(
        prediction.rejected,
        outcome.dirty.stream()
            .map(dirty -> dirty.values.get(RandomTable.SERIAL).toString())
            .collect(toList()),
        "rejected: " + context);
    assertSame(TableModel.show(model.rows), table.storedRows("1 = 1"), "stored: " + context);
    assertSame(
        TableModel.show(model.withChild),
        model.hasChildren ? table.storedRows("a IN (SELECT a FROM child)") : emptyList(),
        "with a child: " + context);
    assertTrue(
        prediction.deleted == 0 || outcome.log.contains(" " + prediction.deleted + " deleted,"),
        context);
  }

  private static void assertSame(List<String> expected, List<String> actual, String context) {
    List<String> missing = new ArrayList<>(expected);
    List<String> extra = new ArrayList<>(actual);
    extra.removeIf(missing::remove);
    assertTrue(
        missing.isEmpty() && extra.isEmpty(),
        () -> "missing " + missing + ", extra " + extra + ", " + context);
  }

  /** Plays one job on the model. */
  private final class Prediction {
    final List<String> rejected = new ArrayList<>();
    int deleted;
    private final String mode;
    private final List<Integer> updatable;

    /** With publish, rows wait in one of these: all in order, or one for each key. */
    private final List<Runnable> log;

    private final TableModel staging;

    Prediction(String mode, List<Integer> updatable, boolean publish, boolean deletes) {
      this.mode = mode;
      this.updatable = updatable;
      boolean keepsAll = deletes || model.version != TableModel.NONE;
      log = publish && keepsAll ? new ArrayList<>() : null;
      staging = publish && !keepsAll ? model.sameKeys() : null;
    }

    /**
     * False for a row that is both a repeat and refused: whether that counts as skipped is open.
     */
    boolean add(Integer[] row, boolean delete) {
      boolean valid = table.isValid(row, delete);
      boolean refused = !model.accepts.test(row);
      boolean repeat = valid && !(staging == null ? model : staging).holders(row, null).isEmpty();
      if (repeat
          && mode.equals("insert ignore")
          && (refused || model.selfReference != TableModel.NONE)) {
        return false;
      }
      Fate fate = Fate.WRITTEN;
      if (!valid || (refused && !delete && (log != null || staging != null))) {
        fate = Fate.REJECTED;
      } else if (log != null) {
        log.add(() -> write(row, delete));
      } else {
        fate = staging == null ? write(row, delete) : staging.write(row, mode, updatable);
      }
      if (fate == Fate.REJECTED) {
        rejected.add(row[RandomTable.SERIAL].toString());
      }
      return true;
    }

    private Fate write(Integer[] row, boolean delete) {
      Fate fate = delete ? model.delete(row) : model.write(row, mode, updatable);
      deleted += fate == Fate.DELETED ? 1 : 0;
      return fate;
    }

    void publish() {
      if (log != null) {
        log.forEach(Runnable::run);
      } else if (staging != null) {
        staging.rows.forEach(row -> write(row, false));
      }
    }
  }
}
