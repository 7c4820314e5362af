package matrixonewriter.ddl;

import static java.util.Collections.emptyList;
import static matrixonewriter.schema.TypeKind.VARCHAR;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import matrixonewriter.config.WriterException;
import matrixonewriter.ddl.TableRecord.Entry;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.ForeignKey;
import matrixonewriter.schema.Index;
import matrixonewriter.schema.TableDefinition;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Sql;
import matrixonewriter.server.Trait;
import matrixonewriter.source.Finding;
import org.jspecify.annotations.Nullable;

/**
 * The steps by which a copy follows its source's definition. They only widen and relax, and destroy
 * no stored value unless the user has asked. Planning them changes nothing.
 */
public final class Alteration {
  public final List<AlterStep> steps = new ArrayList<>();

  /** The table's record once the steps have run. */
  public final TableRecord record;

  /** The table's own foreign keys that the steps drop for good. */
  public final List<String> droppedForeignKeys = new ArrayList<>();

  /** The stored columns that cannot change under a foreign key. */
  private final Set<String> changedColumns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  private final TableDdl ddl;
  private final Catalog.Entry stored;
  private final TableRecord before;
  private final TableRecord wanted;

  /** The stored name of each column that the source has renamed, by its new one. */
  private final Map<String, String> formerNames;

  private final List<String> kept = new ArrayList<>();
  private final List<AlterStep> drops = new ArrayList<>();
  private final Map<ColumnDdl, DataType> newTypes = new HashMap<>();
  private boolean rereads;
  private boolean rebuilds;

  /** A table that was {@code copiedBefore} may still lack a record, if release 0.2.0 copied it. */
  public Alteration(
      TableDdl ddl,
      Catalog.Entry stored,
      TableRecord before,
      boolean copiedBefore,
      Map<String, String> formerNames,
      boolean dropRemoved) {
    this.ddl = ddl;
    this.stored = stored;
    this.before = before;
    this.formerNames = new LinkedHashMap<>(formerNames);
    this.formerNames.keySet().removeIf(stored.table::hasColumn);
    wanted = new TableRecord(ddl, false, emptyList());
    rereads =
        !before.isEmpty()
            && !Objects.equals(before.get(Entry.FILTER, ""), wanted.get(Entry.FILTER, ""));
    dropKeys();
    List<AlterStep> changes = new ArrayList<>();
    List<AlterStep> additions = new ArrayList<>();
    for (ColumnDdl column : ddl.columns) {
      Column copy = copyOf(column);
      if (copy == null) {
        requireNew(column.source.name, copiedBefore);
        additions.add(Additions.column(ddl, column));
      } else {
        follow(column, copy, copiedBefore).ifPresent(changes::add);
      }
    }
    for (Column copy : stored.table.columns) {
      if (!ddl.source.table.hasColumn(copy.name) && !this.formerNames.containsValue(copy.name)) {
        retire(copy, copiedBefore, dropRemoved).ifPresent(changes::add);
      }
    }
    this.formerNames.forEach((name, former) ->
        changes.add(
            AlterStep.alter(
                ddl.target, "RENAME COLUMN " + Sql.name(former) + " TO " + Sql.name(name))));
    rereads |= !additions.isEmpty() || !this.formerNames.isEmpty();
    order(changes, additions);
    record = new TableRecord(ddl, before.has(Entry.CREATED, ""), kept);
  }

  public boolean isPending() {
    return rereads || !steps.isEmpty();
  }

  /** Whether rows may have other values though their cursor has not moved. */
  public boolean rereads() {
    return rereads;
  }

  /** Whether a foreign key on these stored columns must go while the steps run. */
  public boolean disturbs(List<String> columns) {
    return rebuilds || columns.stream().anyMatch(changedColumns::contains);
  }

  private @Nullable Column copyOf(ColumnDdl column) {
    return stored
        .table
        .find(formerNames.getOrDefault(column.source.name, column.source.name))
        .orElse(null);
  }

  /** A column that the user has left out of the copy must not arrive behind their back. */
  private void requireNew(String column, boolean copiedBefore) {
    if (before.isEmpty() ? !copiedBefore : before.has(Entry.COLUMN, column)) {
      throw new WriterException(
          "table "
              + ddl.target
              + " lacks the source's column "
              + column
              + "; add it, or name it in --exclude-columns");
    }
    for (String gone : before.names(Entry.EXCLUDED)) {
      if (!wanted.has(Entry.EXCLUDED, gone) && !wanted.has(Entry.COLUMN, gone)) {
        throw new WriterException(
            String.format(
                "the new column %s may be the excluded %s under another name; name it in --exclude-columns, or add it to %s",
                column, gone, ddl.target));
      }
    }
  }

  private String currentNames(List<String> storedNames) {
    List<String> names = new ArrayList<>(storedNames);
    formerNames.forEach(
        (name, former) -> names.replaceAll(old -> old.equalsIgnoreCase(former) ? name : old));
    return TableRecord.columnSet(names);
  }

  /** Those that came from the source, which no longer has them. */
  private void dropKeys() {
    for (ForeignKey key : stored.table.visibleForeignKeys()) {
      String rules = before.get(Entry.FOREIGN_KEY, TableRecord.columnSet(key.columns));
      if (rules != null
          && !ddl.source.mayHideColumns
          && !rules.equals(wanted.get(Entry.FOREIGN_KEY, currentNames(key.columns)))) {
        steps.add(AlterStep.dropForeignKey(ddl.target, key));
        droppedForeignKeys.add(key.name);
      }
    }
    for (Index key : stored.table.keys) {
      if (before.has(Entry.KEY, TableRecord.columnSet(key.columns))
          && !wanted.has(Entry.KEY, currentNames(key.columns))) {
        changedColumns.addAll(key.columns);
        steps.add(
            AlterStep.alter(
                ddl.target,
                key.isPrimary() ? "DROP PRIMARY KEY" : "DROP INDEX " + Sql.name(key.name)));
      }
    }
  }

  private boolean differs(Entry entry, ColumnDdl column, Column copy) {
    return !Objects.equals(before.get(entry, copy.name), wanted.get(entry, column.source.name));
  }

  private Optional<AlterStep> follow(ColumnDdl column, Column copy, boolean copiedBefore) {
    boolean changed = before.isEmpty() ? copiedBefore : differs(Entry.COLUMN, column, copy);
    rereads |= changed && !before.isEmpty();
    DataType type =
        changed || (copiedBefore && ddl.source.sharedTypes.containsKey(column.source.name))
            ? widened(column, copy)
            : copy.type;
    ddl.requireRoom(column, type);
    boolean widens = !type.sql.equals(copy.type.sql);
    boolean relaxes = changed && column.source.nullable && !copy.nullable;
    if (!widens && !relaxes && (before.isEmpty() || !differs(Entry.DEFAULT, column, copy))) {
      return Optional.empty();
    }
    rereads |= widens;
    changedColumns.add(copy.name);
    newTypes.put(column, type);
    String full =
        modify(column, copy, copy.name, TableDdl.defaultOf(column, ddl.rules.kept()), null);
    return Optional.of(
        AlterStep.alter(
            ddl.target, full, modify(column, copy, copy.name, column.plainDefault, null)));
  }

  private String modify(
      ColumnDdl column,
      Column copy,
      String name,
      @Nullable String given,
      @Nullable String generation) {
    boolean nullable = copy.nullable || column.source.nullable;
    return "MODIFY "
        + Sql.name(name)
        + column.definition(
            newTypes.getOrDefault(column, copy.type),
            nullable,
            copy.autoIncrement && !nullable,
            given,
            generation);
  }

  private DataType widened(ColumnDdl column, Column copy) {
    boolean indexed =
        copy.type.is(VARCHAR)
            && ddl.source.indexes.stream()
                .anyMatch(index -> index.columns.contains(column.source.name));
    return new CommonType(ddl.types)
        .of(copy.type, indexed ? ddl.types.inKey(column.type) : column.type);
  }

  /** For a column that only the copy has. New rows bring no value for it. */
  private Optional<AlterStep> retire(Column copy, boolean copiedBefore, boolean dropRemoved) {
    boolean justRemoved =
        before.has(Entry.COLUMN, copy.name)
            || (before.isEmpty()
                && copiedBefore
                && (!copy.hasDefault() || wanted.has(Entry.EXCLUDED, copy.name)));
    if (!justRemoved && !before.has(Entry.REMOVED, copy.name)) {
      return Optional.empty();
    }
    if (dropRemoved) {
      changedColumns.add(copy.name);
      drops.add(AlterStep.alter(ddl.target, "DROP COLUMN " + Sql.name(copy.name)));
      return Optional.empty();
    }
    kept.add(copy.name);
    boolean plain =
        copy.nullable
            && !copy.generated
            && !copy.setOnUpdate
            && copy.defaultValue == null
            && copy.defaultExpression == null;
    if (plain || !justRemoved) {
      return Optional.empty();
    }
    changedColumns.add(copy.name);
    return Optional.of(AlterStep.makePlain(ddl.target, copy, true));
  }

  /** A server changes no column that a generated one reads, so those are plain meanwhile. */
  private void order(List<AlterStep> changes, List<AlterStep> additions) {
    List<AlterStep> regenerated = new ArrayList<>();
    for (ColumnDdl column : ddl.columns) {
      Column copy = copyOf(column);
      if (copy != null
          && copy.generated
          && before.has(Entry.GENERATION, copy.name)
          && (!changes.isEmpty() || !drops.isEmpty() || differs(Entry.GENERATION, column, copy))) {
        rereads = true;
        steps.add(AlterStep.makePlain(ddl.target, copy, copy.nullable));
        Optional.ofNullable(
                Rules.sql(ddl.rules.kept(), Finding.Kind.GENERATION, column.source.name))
            .ifPresent(sql ->
                regenerated.add(
                    AlterStep.alter(
                        ddl.target, modify(column, copy, column.source.name, null, sql), "")));
      }
    }
    TableDefinition definition = stored.definition;
    List<String> oldChecks = new ArrayList<>();
    List<Rules.Rule> newChecks = new ArrayList<>();
    if (definition != null && !before.isEmpty()) {
      definition.namedChecks().stream()
          .map(check -> check.name)
          .filter(name -> before.has(Entry.CHECK, name) && isCheckChanged(name))
          .forEach(oldChecks::add);
      ddl.rules.kept(Finding.Kind.CHECK).stream()
          .filter(check -> isCheckChanged(check.name))
          .forEach(newChecks::add);
    }
    rebuilds =
        ddl.dialect.has(Trait.ALTER_LACKS_OPTIONS) && !(oldChecks.isEmpty() && newChecks.isEmpty());
    // An old check would hold up a change of its column. Otherwise one step does, which may copy
    // the table.
    boolean apart = !oldChecks.isEmpty() && !changes.isEmpty();
    if (apart) {
      steps.add(AlterStep.changeChecks(ddl.target, ddl.dialect, oldChecks, emptyList()));
    }
    steps.addAll(changes);
    steps.addAll(additions);
    if (!newChecks.isEmpty() || (!apart && !oldChecks.isEmpty())) {
      steps.add(
          AlterStep.changeChecks(
              ddl.target, ddl.dialect, apart ? emptyList() : oldChecks, newChecks));
    }
    steps.addAll(drops);
    steps.addAll(regenerated);
  }

  private boolean isCheckChanged(String name) {
    return !Objects.equals(before.get(Entry.CHECK, name), wanted.get(Entry.CHECK, name));
  }
}
