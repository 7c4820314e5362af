package matrixonewriter.tools.reader;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.element.DoubleColumn;
import com.alibaba.datax.common.element.LongColumn;
import com.alibaba.datax.common.element.Record;
import com.alibaba.datax.common.element.StringColumn;
import java.math.BigInteger;
import java.util.Collections;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Ten-column orders in the DataX kinds that a JDBC reader would send. An order depends only on its
 * number, so every writer gets the same rows.
 */
public final class Orders {
  /** An order's quantity is its number modulo this. */
  public static final int QUANTITIES = 50;

  /** Values that cost something to make are made once, and drawn from this many. */
  private static final int CHOICES = 512;

  private static final long YEAR_2020_MILLIS = 1_577_836_800_000L;
  private static final long FIVE_YEARS_SECONDS = 157_000_000;
  private static final String[] WORDS =
      "leave at the gate, fragile second floor call first gift wrap invoice 加急 周末 送货 café"
          .split(" ");
  private static final String OVERLONG_NAME = String.join("", Collections.nCopies(50, "n"));

  private final Column[] prices = new Column[CHOICES];
  private final Column[] rates = new Column[CHOICES];
  private final Column[] notes = new Column[CHOICES];
  private final boolean scattered;
  private final long badEvery;
  private final boolean old;

  /**
   * {@code scattered} 1 gives ids in no order; {@code badEvery} n makes each nth name too long;
   * {@code old} 1 gives a negative customer, to tell rows that a job should replace; and {@code
   * noteWords} is the length of a note.
   */
  Orders(Map<?, ?> parameter) {
    scattered = number(parameter, "scattered", 0) == 1;
    badEvery = number(parameter, "badEvery", Long.MAX_VALUE);
    old = number(parameter, "old", 0) == 1;
    long noteWords = number(parameter, "noteWords", 5);
    for (int choice = 0; choice < CHOICES; choice++) {
      long chance = mix(choice + 1);
      prices[choice] = new DoubleColumn(chance % 90_000 + "." + (10 + chance % 89));
      rates[choice] = new DoubleColumn("0." + chance % 999_983);
      StringJoiner note = new StringJoiner(" ");
      for (long word = 0; word < noteWords; word++) {
        note.add(WORDS[(int) (mix(chance + word) % WORDS.length)]);
      }
      notes[choice] = new StringColumn(choice % 16 == 0 ? null : note.toString());
    }
  }

  static long number(Map<?, ?> parameter, String key, long otherwise) {
    return parameter.containsKey(key) ? ((Number) parameter.get(key)).longValue() : otherwise;
  }

  /** Scatters numbers over 63 bits. No two give the same, so the results can serve as keys. */
  public static long mix(long number) {
    long product = number * 0x9E3779B97F4A7C15L & Long.MAX_VALUE;
    return product ^ (product >>> 31);
  }

  Record fill(Record record, long order) {
    long chance = mix(order);
    long millis = YEAR_2020_MILLIS + chance % FIVE_YEARS_SECONDS * 1000;
    DateColumn day = new DateColumn(millis - millis % 86_400_000);
    day.setSubType(DateColumn.DateType.DATE);
    record.addColumn(whole(scattered ? chance : order + 1));
    record.addColumn(whole(old ? -1 : chance % 1_000_003));
    record.addColumn(whole(order % QUANTITIES));
    record.addColumn(prices[(int) (chance % CHOICES)]);
    record.addColumn(rates[(int) (chance / CHOICES % CHOICES)]);
    record.addColumn(
        new StringColumn((order + 1) % badEvery == 0 ? OVERLONG_NAME : "user-" + order));
    record.addColumn(notes[(int) (order % CHOICES)]);
    record.addColumn(day);
    record.addColumn(new DateColumn(millis));
    record.addColumn(whole(chance & 1));
    return record;
  }

  private static Column whole(long number) {
    return new LongColumn(BigInteger.valueOf(number));
  }
}
