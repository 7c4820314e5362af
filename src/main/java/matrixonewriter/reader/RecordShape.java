package matrixonewriter.reader;

import static java.util.stream.Collectors.toList;
import static matrixonewriter.schema.TypeKind.INSTANT;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Column;
import matrixonewriter.value.Moment;
import org.jspecify.annotations.Nullable;

/** What the records of one table or query of a JDBC reader hold, as its source tells. */
final class RecordShape {
  final Header header;
  final boolean followsTable;
  private final List<Column> columns;
  private final ReaderCasts casts;
  private final ClockShift shift;

  /** What the rows hold that is wrong only if it goes into a TIMESTAMP. */
  private final List<Misreading> misreadInstants;

  private RecordShape(
      ReaderDriver driver,
      ReaderQuery query,
      List<Column> columns,
      ClockShift shift,
      List<Misreading> misreadInstants) {
    header =
        new Header(query.origin, columns.stream().map(column -> column.name).collect(toList()));
    followsTable = query.followsTable;
    this.columns = columns;
    casts = new ReaderCasts(driver);
    this.shift = shift;
    this.misreadInstants = misreadInstants;
  }

  /**
   * One for each of the reader's queries. Refuses rows with a value that the reader would change.
   */
  static List<RecordShape> ask(JdbcReader reader, ReaderConnection source) throws SQLException {
    List<RecordShape> shapes = new ArrayList<>();
    ClockShift shift = ClockShift.NONE;
    for (ReaderQuery query : reader.queries()) {
      List<Column> columns = query.columns(source);
      if (shift == ClockShift.NONE
          && source.driver == ReaderDriver.MYSQL
          && columns.stream().anyMatch(column -> column.type.is(INSTANT))) {
        shift = ClockShift.measure(source);
      }
      List<Misreading> held = new ArrayList<>();
      for (int place = 0; place < columns.size(); place++) {
        held.addAll(
            Misreading.of(
                source.driver, place, columns.get(place), shift, reader.wantsZeroDatesAsNull()));
      }
      if (!held.isEmpty()) {
        held = Misreading.find(held, source, query, columns.size());
      }
      Misreading.refuse(
          held.stream().filter(one -> !one.keepsClockTime).collect(toList()), query.origin);
      shapes.add(new RecordShape(source.driver, query, columns, shift, held));
    }
    return shapes;
  }

  Stream<String> warnings() {
    return columns.stream().map(casts::warning).filter(Optional::isPresent).map(Optional::get);
  }

  /** For createTable, which gives each instant a TIMESTAMP. */
  void requireExactInstants() {
    Misreading.refuse(misreadInstants, header.origin);
  }

  /**
   * Refuses records whose instants would be wrong, if they are corrected as those of {@code first}.
   */
  void requireExactInstants(List<Column> targets, RecordShape first) {
    int[] places = instantPlaces(targets);
    Misreading.refuse(
        misreadInstants.stream()
            .filter(one -> Arrays.binarySearch(places, one.place) >= 0)
            .collect(toList()),
        header.origin);
    boolean samePlaces = Arrays.equals(places, first.instantPlaces(targets));
    if (!samePlaces || (places.length > 0 && !shift.isSameAs(first.shift))) {
      throw new WriterException(
          header.origin
              + " and "
              + first.header.origin
              + (samePlaces
                  ? " show their times in different zones; put "
                      + ReaderCasts.useUtc()
                      + " in the reader's session"
                  : " differ in which of their times are instants; load them in separate jobs"));
    }
  }

  /**
   * The places of the instants that go to a TIMESTAMP. A record may leave out generated columns.
   */
  private int[] instantPlaces(List<Column> listed) {
    List<Column> targets =
        listed.stream()
            .filter(target -> listed.size() == columns.size() || !target.generated)
            .collect(toList());
    return IntStream.range(0, Math.min(columns.size(), targets.size()))
        .filter(place -> columns.get(place).type.is(INSTANT))
        .filter(place -> targets.get(place).type.is(INSTANT))
        .toArray();
  }

  /** Marks each instant that goes to a TIMESTAMP. Other columns get the clock time as read. */
  Records keepingInstants(Records records, List<Column> targets) {
    int[] places = instantPlaces(targets);
    if (places.length == 0) {
      return records;
    }
    return () -> {
      @Nullable Object[] values = records.next();
      for (int place : places) {
        if (values != null && place < values.length && values[place] instanceof Moment) {
          long read = ((Moment) values[place]).millis;
          values[place] = new Moment(shift.instant(read), Moment.Part.INSTANT);
        }
      }
      return values;
    };
  }
}
