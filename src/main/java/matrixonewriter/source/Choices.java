package matrixonewriter.source;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.emptyMap;
import static java.util.Collections.singletonList;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import matrixonewriter.config.WriterException;
import org.jspecify.annotations.Nullable;

/** The options that say what moves. A target remembers them, and a later run adds its own. */
public final class Choices {
  /** The options, by what follows their two hyphens. */
  public enum Option {
    SCHEMAS,
    TABLES,
    EXCLUDE,
    EXCLUDE_COLUMNS,
    WHERE,
    RENAME,
    BAD_DATES;

    public static Option parse(String name) {
      return Stream.of(values())
          .filter(option -> option.toString().equalsIgnoreCase(name.replaceFirst("^--", "")))
          .findFirst()
          .orElseThrow(() ->
              new WriterException(
                  "'" + name + "' is none of the remembered options " + asList(values())));
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** Stands for the schema of the source's URL. */
  static final String HOME_SCHEMA = ".";

  /** What a run without options takes. It is remembered too, so a later option adds to it. */
  public static final Map<Option, List<String>> DEFAULTS = defaults();

  private final Map<Option, List<String>> given;
  private final Set<Option> forgotten;
  private final Map<Option, List<String>> remembered;

  /** {@code forgotten} are the options whose remembered values no longer count. */
  public Choices(Map<Option, List<String>> given, Set<Option> forgotten) {
    this(given, forgotten, emptyMap());
    requirePairs(Option.WHERE, "table:condition");
    requirePairs(Option.RENAME, "old:new");
    badDates();
  }

  private Choices(
      Map<Option, List<String>> given,
      Set<Option> forgotten,
      Map<Option, List<String>> remembered) {
    this.given = given;
    this.forgotten = forgotten;
    this.remembered = remembered;
  }

  private static Map<Option, List<String>> defaults() {
    Map<Option, List<String>> defaults = new EnumMap<>(Option.class);
    defaults.put(Option.SCHEMAS, singletonList(HOME_SCHEMA));
    defaults.put(Option.TABLES, singletonList("*"));
    return Collections.unmodifiableMap(defaults);
  }

  /** The options that count in this run though it does not give them, as on a command line. */
  public String describeRemembered() {
    StringJoiner line = new StringJoiner(" ");
    for (Option option : Option.values()) {
      boolean overridden =
          option == Option.TABLES && (!given(option).isEmpty() || all(option).contains("*"));
      all(option).stream()
          .filter(value ->
              !overridden
                  && !given(option).contains(value)
                  && !DEFAULTS.getOrDefault(option, emptyList()).contains(value))
          .forEach(value -> line.add("--" + option + " '" + value + "'"));
    }
    return line.toString();
  }

  private void requirePairs(Option option, String form) {
    for (String value : given(option)) {
      if (before(value).isEmpty() || after(value).isEmpty()) {
        throw new WriterException("--" + option + " is '" + value + "'; write " + form);
      }
    }
  }

  /** These choices after those of earlier runs. */
  public Choices after(Map<Option, List<String>> earlier) {
    Map<Option, List<String>> kept = new EnumMap<>(Option.class);
    kept.putAll(earlier);
    kept.keySet().removeAll(forgotten);
    return new Choices(given, forgotten, kept);
  }

  public List<String> given(Option option) {
    return given.getOrDefault(option, emptyList());
  }

  /** Whether this run is the first to give the value. Only then must it match something. */
  boolean isNew(Option option, String value) {
    return !remembered.getOrDefault(option, emptyList()).contains(value);
  }

  /** The remembered values and then the given ones, which replace those for the same table. */
  public List<String> all(Option option) {
    List<String> all =
        new ArrayList<>(new LinkedHashSet<>(remembered.getOrDefault(option, emptyList())));
    for (String value : given(option)) {
      all.removeIf(old ->
          option == Option.BAD_DATES
              || ((option == Option.WHERE || option == Option.RENAME)
                  && before(old).equals(before(value))
                  && !given(option).contains(old)));
      if (!all.contains(value)) {
        all.add(value);
      }
    }
    return all.isEmpty() ? DEFAULTS.getOrDefault(option, all) : all;
  }

  /** A run that names tables takes just those. */
  List<String> tablesOfThisRun() {
    return given(Option.TABLES).isEmpty() ? all(Option.TABLES) : given(Option.TABLES);
  }

  /** Whether earlier runs have taken tables that this one may leave alone. */
  boolean isNarrowed() {
    return !tablesOfThisRun().contains("*") && !tablesOfThisRun().containsAll(all(Option.TABLES));
  }

  /** Whether --tables has ever named it without a pattern. */
  boolean namesInFull(String name) {
    return all(Option.TABLES).contains(name);
  }

  public @Nullable BadDates badDates() {
    List<String> values = all(Option.BAD_DATES);
    return values.isEmpty() ? null : BadDates.parse(values.get(0));
  }

  /** What stands before the first colon, or empty text if there is none. */
  public static String before(String pair) {
    return pair.substring(0, Math.max(0, pair.indexOf(':'))).trim();
  }

  public static String after(String pair) {
    return pair.substring(pair.indexOf(':') + 1).trim();
  }
}
