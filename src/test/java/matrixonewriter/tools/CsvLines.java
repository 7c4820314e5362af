package matrixonewriter.tools;

import static java.util.stream.Collectors.joining;
import static matrixonewriter.tools.reader.Orders.mix;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The parts of the CSV lines that the benchmark loads. Each depends only on the line's number. */
final class CsvLines {
  private CsvLines() {}

  /** An order whose id is 36 random characters. */
  static String orderByUuid(long n) {
    return new UUID(mix(n), mix(~n)) + order(n).replaceFirst("^\\d+", "");
  }

  static String order(long n) {
    long mix = mix(n);
    LocalDateTime at = LocalDateTime.of(2020, 1, 1, 0, 0).plusSeconds(mix % 170_000_000);
    return row(
        n,
        mix % 1_000_003,
        n % 50,
        mix % 100_000 + "." + (10 + n % 90),
        "0." + mix % 999_983,
        "user-" + n,
        String.join(" ", word(n), word(n + 1), word(n + 2)),
        at.toLocalDate(),
        DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(at).replace('T', ' '),
        n % 2);
  }

  static String chinese(long n) {
    return new String(new SplittableRandom(n).ints(100, 0x4E00, 0x9FA5).toArray(), 0, 100);
  }

  static String json(long n) {
    IntFunction<Object> value = c -> c % 2 == 0 ? mix(n + c) % 9999 : "\"" + word(n + c) + "\"";
    return "{" + list(8, c -> "\"k" + c + "\":" + value.apply(c)) + "}";
  }

  static String row(Object... fields) {
    return Stream.of(fields).map(String::valueOf).collect(joining(","));
  }

  static String word(long n) {
    return Long.toString(mix(n), Character.MAX_RADIX);
  }

  static String list(int count, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(joining(","));
  }

  static String quoted(String text) {
    return "\"" + text.replace("\"", "\"\"") + "\"";
  }
}
