package matrixonewriter.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;

/**
 * Which of a source's tables and views move, and what their copies are called. Options name a table
 * of the URL's own schema as {@code orders}, and any other as {@code sales.orders}.
 */
public final class SourceNames {
  public final String home;
  public final List<String> schemas;

  /** What becomes a table: the chosen tables, and the views that --tables names in full. */
  final List<TableName> tables = new ArrayList<>();

  /** What becomes a view. */
  public final List<TableName> views = new ArrayList<>();

  private final Choices choices;
  private final Map<String, TableName> all = new LinkedHashMap<>();
  private final Map<String, String> renames = new HashMap<>();
  private final Set<String> excluded = new HashSet<>();

  SourceNames(Snapshot snapshot, String home, Choices choices) {
    this.home = home;
    this.choices = choices;
    schemas = schemas(home, choices);
    Set<String> viewNames = new HashSet<>();
    for (String schema : schemas) {
      List<String> own = snapshot.use(connection -> connection.catalog().tableNames(schema));
      if (own.isEmpty() && choices.isNew(Choices.Option.SCHEMAS, schema) && !schema.equals(home)) {
        throw noTable(schema);
      }
      own.forEach(name -> add(new TableName(schema, name)));
      snapshot
          .use(connection -> connection.catalog().viewNames(schema))
          .forEach(name -> viewNames.add(add(new TableName(schema, name))));
    }
    if (all.isEmpty()) {
      throw noTable(home);
    }
    choices
        .all(Choices.Option.EXCLUDE)
        .forEach(pattern -> excluded.addAll(select(Choices.Option.EXCLUDE, pattern, pattern)));
    choices
        .all(Choices.Option.WHERE)
        .forEach(value -> select(Choices.Option.WHERE, value, Choices.before(value)));
    choices.all(Choices.Option.RENAME).forEach(this::addRename);
    Set<String> chosen = new HashSet<>();
    choices.tablesOfThisRun().forEach(pattern -> chosen.addAll(choose(pattern)));
    all.forEach((written, name) -> {
      if (chosen.contains(written) && !excluded.contains(written)) {
        (viewNames.contains(written) && !choices.namesInFull(written) ? views : tables).add(name);
      }
    });
    if (tables.isEmpty() && views.isEmpty()) {
      throw new WriterException(
          "--tables and --exclude leave no table; the source has "
              + String.join(", ", all.keySet()));
    }
  }

  public static List<String> schemas(String home, Choices choices) {
    return choices.all(Choices.Option.SCHEMAS).stream()
        .map(schema -> schema.equals(Choices.HOME_SCHEMA) ? home : schema)
        .distinct()
        .collect(toList());
  }

  private static WriterException noTable(String schema) {
    return new WriterException("the source has no table in " + schema + " that this user may see");
  }

  private String add(TableName name) {
    all.put(written(name), name);
    return written(name);
  }

  /** As an option names it. */
  public String written(TableName name) {
    return name.database().equals(home) ? name.name() : name.toString();
  }

  private List<String> choose(String pattern) {
    List<String> matched = select(Choices.Option.TABLES, pattern, pattern);
    boolean given = choices.given(Choices.Option.TABLES).contains(pattern);
    if (given && excluded.contains(pattern)) {
      throw new WriterException(
          "--tables names "
              + pattern
              + ", which --exclude leaves out; if an earlier run gave that, add --forget exclude");
    }
    return matched;
  }

  /** A slip in a name would copy what was to stay behind, so a new value must match something. */
  private List<String> select(Choices.Option option, String value, String pattern) {
    List<String> matched = matching(pattern);
    if (matched.isEmpty() && choices.isNew(option, value)) {
      throw new WriterException(
          "--"
              + option
              + ": the source has no table '"
              + pattern
              + "'; it has "
              + String.join(", ", all.keySet()));
    }
    return matched;
  }

  /** The tables and views that a pattern stands for, as options name them. */
  public List<String> matching(String pattern) {
    List<String> matched = NamePattern.select(pattern, all.keySet());
    return matched.isEmpty() && pattern.startsWith(home + ".")
        ? NamePattern.select(pattern.substring(home.length() + 1), all.keySet()).stream()
            .filter(name -> requireNonNull(all.get(name)).database().equals(home))
            .collect(toList())
        : matched;
  }

  private void addRename(String value) {
    String old = Choices.before(value);
    if (old.endsWith(".*")
        && !old.equals(home + ".*")
        && schemas.contains(old.substring(0, old.length() - 2))) {
      renames.put(old, Choices.after(value));
    } else {
      select(Choices.Option.RENAME, value, old)
          .forEach(name -> renames.put(name, Choices.after(value)));
    }
  }

  private String database(String schema) {
    return renames.getOrDefault(schema + ".*", schema);
  }

  /** The target's databases besides that of --to. */
  public List<String> otherDatabases() {
    return schemas.stream()
        .filter(schema -> !schema.equals(home))
        .map(this::database)
        .collect(toList());
  }

  /** The copy's name, after its database if that is not the one of --to. */
  public String label(TableName name) {
    String copy = renames.getOrDefault(written(name), name.name());
    return name.database().equals(home) ? copy : database(name.database()) + "." + copy;
  }

  /** The copy that has this {@link #label}. */
  public static TableName place(String label, String homeDatabase, List<String> otherDatabases) {
    for (String database : otherDatabases) {
      if (label.startsWith(database + ".")) {
        return new TableName(database, label.substring(database.length() + 1));
      }
    }
    return new TableName(homeDatabase, label);
  }

  /** Whether the source has such a table or view, and no option leaves it out. */
  public boolean isAvailable(TableName name) {
    return all.containsKey(written(name)) && !excluded.contains(written(name));
  }

  /** The labels of all tables and views, chosen or not. */
  public Set<String> labels() {
    return all.values().stream().map(this::label).collect(toSet());
  }

  /** Whether this run leaves alone some tables that earlier ones have taken. */
  public boolean isNarrowed() {
    return choices.isNarrowed();
  }

  /** Whether this run would take a table of that name, if the source had it. */
  public boolean wouldTake(String label) {
    boolean inSchemas =
        schemas.contains(home) || !place(label, "", otherDatabases()).database().isEmpty();
    return inSchemas
        && (!choices.isNarrowed()
            || choices.tablesOfThisRun().stream()
                .anyMatch(pattern -> NamePattern.matches(pattern, label)));
  }
}
