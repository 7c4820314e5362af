package matrixonewriter.migration;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;
import static matrixonewriter.schema.TypeKind.CHAR;
import static matrixonewriter.schema.TypeKind.TEXT;
import static matrixonewriter.schema.TypeKind.VARCHAR;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.StringJoiner;
import java.util.function.Predicate;
import matrixonewriter.config.Lists;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.ForeignKey;
import matrixonewriter.server.Sql;
import matrixonewriter.server.SqlBuffer;
import matrixonewriter.source.ChangedKeys;
import matrixonewriter.source.LoggedTable;
import matrixonewriter.source.Selection;
import matrixonewriter.source.SourceTable;

/**
 * Finds the rows that the source's foreign keys have changed with no word in its log. The copy
 * still has the children that a parent had, and the source has those that it has now.
 */
final class Cascades {
  private static final int LISTED_KEYS = 2000;
  private static final int ANY = ChangedKeys.DELETED | ChangedKeys.REKEYED;

  /** One foreign key. */
  private static final class Link {
    final ForeignKey key;
    final LoggedTable parent;
    final LoggedTable child;

    Link(ForeignKey key, LoggedTable parent, LoggedTable child) {
      this.key = key;
      this.parent = parent;
      this.child = child;
    }

    /** The events of a parent that set a rule off. */
    int triggers() {
      return (key.onDelete == ForeignKey.Rule.RESTRICT ? 0 : ChangedKeys.DELETED)
          | (key.onUpdate == ForeignKey.Rule.RESTRICT ? 0 : ChangedKeys.REKEYED);
    }
  }

  /** The followed tables, and the others from which a cascade can reach them. */
  final Map<TableName, LoggedTable> logged = new LinkedHashMap<>();

  private final CopyRun run;
  private final Map<LoggedTable, FollowedTable> followed = new HashMap<>();
  private final List<Link> links = new ArrayList<>();

  Cascades(CopyRun run, List<FollowedTable> tables, Predicate<Column> locates) {
    this.run = run;
    Queue<SourceTable> children = new ArrayDeque<>();
    for (FollowedTable table : tables) {
      logged.put(table.logged.name, table.logged);
      followed.put(table.logged, table);
      children.add(table.source);
    }
    for (SourceTable child = children.poll(); child != null; child = children.poll()) {
      for (ForeignKey key : child.unloggedCascades) {
        if (!logged.containsKey(key.parent)) {
          // The log shows a table that this user may not describe, too.
          List<SourceTable> parent =
              run.snapshot().describe(singletonList(key.parent), (name, why) -> {});
          List<Column> parentKey = parent.isEmpty() ? emptyList() : parent.get(0).table.rowKey();
          logged.put(
              key.parent,
              new LoggedTable(
                  key.parent, parentKey.stream().allMatch(locates) ? parentKey : emptyList()));
          children.addAll(parent);
        }
        links.add(
            new Link(
                key,
                requireNonNull(logged.get(key.parent)),
                requireNonNull(logged.get(child.table.name))));
      }
    }
    links.forEach(link -> link.parent.cascading.addAll(link.key.parentColumns));
    links.stream()
        .filter(link -> isParent(link.child))
        .forEach(link -> link.child.cascading.addAll(link.key.columns));
  }

  private boolean isParent(LoggedTable table) {
    return links.stream().anyMatch(link -> link.parent == table);
  }

  /** Adds the children of the changed rows, and theirs. */
  void spread(ChangedKeys keys) {
    Map<Link, Map<String, Integer>> done = new HashMap<>();
    for (boolean more = true; more; ) {
      more = false;
      for (Link link : links) {
        more |=
            !keys.isAnywhere(link.child)
                && spread(link, keys, done.computeIfAbsent(link, each -> new HashMap<>()));
      }
    }
  }

  private boolean spread(Link link, ChangedKeys keys, Map<String, Integer> done) {
    List<String> parents = new ArrayList<>();
    int events = 0;
    for (Map.Entry<String, Integer> changed : keys.of(link.parent).entrySet()) {
      int own = changed.getValue() & link.triggers();
      if (own != 0 && own != done.getOrDefault(changed.getKey(), 0)) {
        done.put(changed.getKey(), own);
        parents.add(changed.getKey());
        events |= own;
      }
    }
    if (parents.isEmpty() && !keys.isAnywhere(link.parent)) {
      return false;
    }
    FollowedTable child = followed.get(link.child);
    if (parents.isEmpty() || child == null || !isTraceable(link, child)) {
      keys.addAnywhere(link.child);
      return true;
    }
    // In the order of the parent's key.
    List<Column> columns =
        link.parent.locator.stream()
            .map(column ->
                child.source.table.column(
                    link.key.columns.get(link.key.parentColumns.indexOf(column.name))))
            .collect(toList());
    int effects =
        events == ChangedKeys.DELETED && link.key.onDelete == ForeignKey.Rule.CASCADE
            ? ChangedKeys.DELETED
            : ANY;
    for (List<byte[][]> some :
        Lists.partition(FollowedTable.unpacked(parents, columns.size()), LISTED_KEYS)) {
      addFormerChildren(child, columns, some, effects, keys);
      if ((events & ChangedKeys.REKEYED) != 0) {
        Selection selection = new Selection();
        int[] places = child.selectInSource(selection);
        child.reader.scan(
            selection,
            run.snapshot().source.engine.sql().among(columns, some),
            row -> keys.add(child.logged, FollowedTable.pick(row, places), effects));
      }
    }
    return true;
  }

  /** A child that --where leaves out may come in by the rule, or pass it on to its own. */
  private boolean isTraceable(Link link, FollowedTable child) {
    return !link.child.locator.isEmpty()
        && link.parent.locator.stream()
            .map(column -> column.name)
            .collect(toSet())
            .equals(new HashSet<>(link.key.parentColumns))
        && link.key.columns.stream()
            .allMatch(column ->
                child.source.table.hasColumn(column)
                    && child.source.table.column(column).readAs == null
                    && child.keyList(singletonList(column)).isUsable())
        && (child.source.filter.isEmpty()
            || (!isParent(link.child) && !link.key.changesChildren()));
  }

  /** Each column is matched by itself, which may find some rows too many. */
  private static void addFormerChildren(
      FollowedTable child,
      List<Column> columns,
      List<byte[][]> parents,
      int effects,
      ChangedKeys keys) {
    StringJoiner condition = new StringJoiner(" AND ");
    for (int part = 0; part < columns.size(); part++) {
      int own = part;
      Column column = columns.get(part);
      List<byte[][]> values =
          parents.stream().map(key -> new byte[][] {key[own]}).collect(toList());
      condition.add(
          column.type.is(CHAR, VARCHAR, TEXT)
              ? inAnyCollation(column, values)
              : child.keyList(singletonList(column.name)).condition(values));
    }
    Selection selection = new Selection();
    int[] places = child.selectInCopy(selection);
    child.scanCopy(
        selection,
        condition.toString(),
        row -> keys.add(child.logged, FollowedTable.pick(row, places), effects));
  }

  /**
   * The source matches text by a collation that the target lacks. Beyond ASCII, anything may equal
   * anything.
   */
  private static String inAnyCollation(Column column, List<byte[][]> values) {
    List<String> texts =
        values.stream().map(value -> new String(value[0], UTF_8)).collect(toList());
    if (!texts.stream().allMatch(US_ASCII.newEncoder()::canEncode)) {
      return Sql.name(column.name) + " IS NOT NULL";
    }
    return Sql.each(
            singletonList(column.name),
            "(LENGTH(%s) <> CHAR_LENGTH(%s) OR LOWER(RTRIM(%s)) IN (",
            "")
        + texts.stream()
            .map(text ->
                new SqlBuffer()
                    .text(text.replaceFirst(" +\\z", "").toLowerCase(Locale.ROOT))
                    .toString())
            .collect(joining(","))
        + "))";
  }
}
