package matrixonewriter.cli;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import matrixonewriter.source.Choices;
import matrixonewriter.source.Choices.Option;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The options that say what moves. The target remembers them. */
final class ChoiceOptions {
  @CommandLine.Option(
      names = "--tables",
      split = ",",
      paramLabel = "PATTERN",
      description =
          "Only these tables, as in orders,'log_*'. A view that is named in full becomes a table. Default: all.")
  private List<String> tables = new ArrayList<>();

  @CommandLine.Option(
      names = "--exclude",
      split = ",",
      paramLabel = "PATTERN",
      description = "Not these tables or views.")
  private List<String> exclude = new ArrayList<>();

  @CommandLine.Option(
      names = "--exclude-columns",
      split = ",",
      paramLabel = "TABLE.COLUMN",
      description = "Never read these columns, as in '*.tax_no'.")
  private List<String> excludeColumns = new ArrayList<>();

  @CommandLine.Option(
      names = "--where",
      paramLabel = "TABLE:CONDITION",
      description = "Only these rows, in the source's SQL, as in 'orders:total > 0'.")
  private List<String> where = new ArrayList<>();

  @CommandLine.Option(
      names = "--rename",
      split = ",",
      paramLabel = "OLD:NEW",
      description =
          "Another name for a table's copy, or as in 'sales.*:shop_sales' for a schema's database.")
  private List<String> rename = new ArrayList<>();

  @CommandLine.Option(
      names = "--schemas",
      split = ",",
      paramLabel = "SCHEMA",
      description =
          "These schemas. That of --from goes to --to, and each other to a database of its own name.")
  private List<String> schemas = new ArrayList<>();

  @CommandLine.Option(
      names = "--bad-dates",
      paramLabel = "null|nearest",
      description = "What a zero, impossible or infinite date becomes.")
  private @Nullable String badDates;

  @CommandLine.Option(
      names = "--forget",
      split = ",",
      paramLabel = "OPTION",
      description = "Forget what earlier runs gave for these options, as in where,exclude.")
  private List<String> forget = new ArrayList<>();

  Choices choices() {
    Map<Option, List<String>> given = new EnumMap<>(Option.class);
    given.put(Option.TABLES, names(tables));
    given.put(Option.EXCLUDE, names(exclude));
    given.put(Option.EXCLUDE_COLUMNS, names(excludeColumns));
    given.put(Option.WHERE, where);
    given.put(Option.RENAME, names(rename));
    given.put(Option.SCHEMAS, names(schemas));
    given.put(Option.BAD_DATES, badDates == null ? emptyList() : singletonList(badDates));
    return new Choices(given, names(forget).stream().map(Option::parse).collect(toSet()));
  }

  /** People put a space after a comma. */
  private static List<String> names(List<String> given) {
    return given.stream().map(String::trim).collect(toList());
  }
}
