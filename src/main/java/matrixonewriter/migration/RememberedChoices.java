package matrixonewriter.migration;

import static java.util.Collections.emptyList;
import static java.util.Collections.emptyMap;
import static java.util.stream.Collectors.toSet;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.source.Choices;
import matrixonewriter.source.Choices.Option;
import org.jspecify.annotations.Nullable;

/** The table in the target that keeps the options which say what moves. */
public final class RememberedChoices {
  static final String TABLE = "datax_migration_option";

  private final TargetDatabase target;

  /** The rows that count for the source, as they were read. */
  private Map<Option, List<String>> stored = emptyMap();

  private final Set<String> storedUnder = new TreeSet<>();

  public RememberedChoices(TargetDatabase target) {
    this.target = target;
  }

  static String createSql(String name) {
    return "CREATE TABLE IF NOT EXISTS "
        + name
        + " (source VARCHAR(1000) NOT NULL, name VARCHAR(32) NOT NULL, place INT NOT NULL, given TEXT NOT NULL)";
  }

  /** The given choices, after those that earlier runs from this source have made. */
  public Choices after(Choices given, String source) {
    return after(given, source, target.tables(), target.readCheckpoints());
  }

  Choices after(
      Choices given,
      String source,
      Set<String> tables,
      Map<String, Checkpoints.Checkpoint> checkpoints) {
    Set<String> sources =
        checkpoints.values().stream().map(checkpoint -> checkpoint.source).collect(toSet());
    stored = new EnumMap<>(Option.class);
    storedUnder.clear();
    for (List<@Nullable String> row :
        tables.contains(TABLE) ? read() : Collections.<List<@Nullable String>>emptyList()) {
      String own = String.valueOf(row.get(0));
      // A source that has moved has its new address only in the checkpoints.
      if (own.equals(source) || (sources.contains(source) && !sources.contains(own))) {
        storedUnder.add(own);
        stored
            .computeIfAbsent(Option.parse(String.valueOf(row.get(1))), option -> new ArrayList<>())
            .add(String.valueOf(row.get(2)));
      }
    }
    // Release 0.2.0 remembered nothing, and took all tables unless it was told otherwise.
    return given.after(stored.isEmpty() && sources.contains(source) ? Choices.DEFAULTS : stored);
  }

  private List<List<@Nullable String>> read() {
    return target.read(
        "Reading the remembered options from " + TABLE,
        connection ->
            connection.query(
                "SELECT DISTINCT source, name, given, place FROM "
                    + target.name(TABLE)
                    + " ORDER BY place"));
  }

  /** Adds only what is new, so that two runs at once lose nothing of each other's. */
  void save(TargetConnection connection, Choices choices, String source) throws SQLException {
    for (String old : storedUnder) {
      if (!old.equals(source)) {
        connection.update(
            "UPDATE " + target.name(TABLE) + " SET source = ? WHERE source = ?", source, old);
      }
    }
    for (Option option : Option.values()) {
      List<String> all = choices.all(option);
      List<String> had = stored.getOrDefault(option, emptyList());
      for (String value : had) {
        if (!all.contains(value)) {
          connection.update(
              "DELETE FROM " + target.name(TABLE) + " WHERE source = ? AND name = ? AND given = ?",
              source,
              option.toString(),
              value);
        }
      }
      for (int place = 0; place < all.size(); place++) {
        if (!had.contains(all.get(place))) {
          connection.update(
              "INSERT INTO " + target.name(TABLE) + " VALUES (?, ?, ?, ?)",
              source,
              option.toString(),
              had.size() + place,
              all.get(place));
        }
      }
    }
  }
}
