package matrixonewriter.verify;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows that one side has and the other lacks, and what to tell the user of them. */
final class Differences {
  private static final int MAX_SHOWN_COLUMNS = 8;

  /** A row's hashes, and the start of each value. */
  private static final class Unmatched {
    final long keyHash;
    final long[] hashes;
    final String[] shown;

    /** How much more often the source has the row than the target. */
    long surplus;

    Unmatched(Row row) {
      keyHash = row.keyHash;
      hashes = row.valueHashes.clone();
      shown = IntStream.range(0, hashes.length).mapToObj(row::show).toArray(String[]::new);
    }
  }

  private final List<String> names;
  private final int[] key;

  /** The columns by which a message names a row. */
  private final int[] naming;

  private final Map<Long, Unmatched> unmatched = new HashMap<>();

  Differences(List<String> names, int[] key) {
    this.names = names;
    this.key = key;
    naming =
        key.length > 0 ? key : IntStream.range(0, names.size()).limit(MAX_SHOWN_COLUMNS).toArray();
  }

  /** {@code sign} is 1 for a row of the source, and -1 for one of the target. */
  synchronized void add(Row row, int sign) {
    Unmatched entry = unmatched.computeIfAbsent(row.hash, hash -> new Unmatched(row));
    entry.surplus += sign;
    if (entry.surplus == 0) {
      unmatched.remove(row.hash);
    }
  }

  /** One line for each row that differs, by key, up to {@code limit}. */
  synchronized List<String> describe(int limit) {
    List<Unmatched> rows = new ArrayList<>(unmatched.values());
    rows.sort(byKey());
    List<String> lines = new ArrayList<>();
    while (!rows.isEmpty() && lines.size() < limit) {
      Unmatched row = rows.remove(0);
      Unmatched partner =
          rows.stream().filter(other -> arePartners(row, other)).findFirst().orElse(null);
      if (partner == null) {
        lines.add(alone(row));
      } else {
        rows.remove(partner);
        lines.add(row.surplus > 0 ? changed(row, partner) : changed(partner, row));
      }
    }
    return lines;
  }

  private Comparator<Unmatched> byKey() {
    Comparator<Unmatched> order =
        Comparator.comparing(
            row -> number(row.shown[naming[0]]), Comparator.nullsLast(BigDecimal::compareTo));
    for (int column : naming) {
      order = order.thenComparing(row -> row.shown[column]);
    }
    return order;
  }

  private static @Nullable BigDecimal number(String shown) {
    return shown.matches("'-?\\d+'") ? new BigDecimal(shown.replace("'", "")) : null;
  }

  /** Without a key, two rows that differ in one of several columns are taken for the same row. */
  private boolean arePartners(Unmatched one, Unmatched other) {
    if (key.length > 0) {
      return one.keyHash == other.keyHash && (one.surplus > 0) != (other.surplus > 0);
    }
    return one.surplus == -other.surplus && names.size() > 1 && unlike(one, other).size() == 1;
  }

  private List<Integer> unlike(Unmatched one, Unmatched other) {
    return IntStream.range(0, names.size())
        .filter(column -> one.hashes[column] != other.hashes[column])
        .boxed()
        .collect(toList());
  }

  private String changed(Unmatched source, Unmatched target) {
    return unlike(source, target).stream()
        .map(column ->
            "column "
                + names.get(column)
                + (source.shown[column].equals(target.shown[column])
                    ? " differs after its start, " + source.shown[column]
                    : " is "
                        + source.shown[column]
                        + " in the source and "
                        + target.shown[column]
                        + " in the target"))
        .collect(joining("; ", name(source) + ": ", ""));
  }

  private String alone(Unmatched row) {
    long times = Math.abs(row.surplus);
    return name(row)
        + (row.surplus > 0 ? ": missing from the target" : ": extra in the target")
        + (times > 1 ? ", " + times + " times" : "");
  }

  private String name(Unmatched row) {
    return IntStream.of(naming)
        .mapToObj(column -> names.get(column) + " = " + row.shown[column])
        .collect(joining(", ", key.length > 0 ? "key (" : "row (", ")"));
  }
}
