package matrixonewriter.ddl;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.TypeKind;
import matrixonewriter.server.Sql;
import matrixonewriter.source.SourceNames;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.SourceView;
import matrixonewriter.translate.Scope;
import matrixonewriter.translate.Syntax;
import matrixonewriter.translate.Translator;
import matrixonewriter.translate.Untranslatable;

/** The view that a source's view becomes. */
public final class ViewDdl implements Scope {
  private final SourceNames names;
  private final Map<TableName, SourceTable> tables;
  private final Function<String, TableName> copies;
  private final List<SourceTable> read = new ArrayList<>();

  /** {@code copies} gives the target's table for each label. */
  public ViewDdl(
      SourceNames names, Map<TableName, SourceTable> tables, Function<String, TableName> copies) {
    this.names = names;
    this.tables = tables;
    this.copies = copies;
  }

  /** It may throw {@link Untranslatable}. */
  public String create(TableName name, SourceView view, Syntax syntax) {
    if (view.query.isEmpty()) {
      throw new Untranslatable("this user may not read it; grant SHOW VIEW");
    }
    return "CREATE OR REPLACE VIEW "
        + Sql.name(copies.apply(names.label(name)))
        + " ("
        + Sql.names(view.columns)
        + ") AS "
        + Translator.query(view.query, syntax, this);
  }

  @Override
  public TableName table(TableName written) {
    TableName name = written.orIn(names.home);
    if (!names.isAvailable(name)) {
      throw new Untranslatable("it reads " + names.written(name) + ", which is not copied");
    }
    Optional.ofNullable(tables.get(name)).ifPresent(read::add);
    return copies.apply(names.label(name));
  }

  /** Its type is known where all tables that have such a column agree on it. */
  @Override
  public Column column(String name) {
    List<Column> found =
        read.stream()
            .filter(table -> table.table.hasColumn(name))
            .map(table -> table.table.column(name))
            .collect(toList());
    if (found.isEmpty() && read.stream().anyMatch(table -> table.excludedColumns.contains(name))) {
      throw new Untranslatable("it uses " + name + ", which is not read");
    }
    boolean agreed = found.stream().map(column -> column.type.kind).distinct().count() == 1;
    return Column.of(name, agreed ? found.get(0).type : DataType.of(TypeKind.OTHER, ""));
  }
}
