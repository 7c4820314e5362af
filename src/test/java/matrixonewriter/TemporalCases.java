package matrixonewriter;

import java.sql.Timestamp;
import java.util.stream.Stream;

/** What the date and time types store and refuse. */
final class TemporalCases {
  private TemporalCases() {}

  static Stream<TypeCase> dates() {
    String day = "2022-03-21";
    return Stream.of(
        new TypeCase("DATE")
            .keeps("0001-01-01", "1582-10-10", "9999-12-31")
            .stores(
                "2022/3/21",
                day,
                "20220321",
                day,
                20220321,
                day,
                "2022年3月21日",
                day,
                "21/03/2022",
                day,
                "3/21/2022",
                day,
                "21-MAR-2022",
                day,
                "March 21, 2022",
                day,
                "2022-03-21 00:00:00",
                day)
            .stores(
                java.sql.Date.valueOf("1000-03-01"),
                "1000-03-01",
                java.sql.Date.valueOf("1900-01-01"),
                "1900-01-01")
            .refuses("calendar", "2023-02-30")
            .refuses("ambiguous", "03/04/2022", "21/03/22", 1647820800)
            .refuses("zero date", "0000-00-00", "0000-00-00 00:00:00")
            .stores("2022-03-21 23:59:59.9999999", day, "", "<null>")
            .refuses("not a date", "soon"),
        new TypeCase("DATETIME")
            .stores(
                "2022-03-21T10:00",
                day + " 10:00:00",
                "2022-03-20 23:59:59.5",
                day + " 00:00:00",
                "3/21/2022 1:05 PM",
                day + " 13:05:00",
                "20220321100000",
                day + " 10:00:00")
            .stores(
                "2022-03-21 10:00:00+08:00",
                day + " 11:00:00",
                "2022-03-21T01:00:00Z",
                day + " 10:00:00")
            .stores("9999-12-31 23:59:59.9999999", "9999-12-31 23:59:59")
            .stores("2022/3/21 下午 3:04", day + " 15:04:00")
            .stores("2022-03-21 09:00 Asia/Shanghai", day + " 10:00:00")
            .refuses("hour", "2022-03-21 24:00:00"),
        new TypeCase("DATETIME(6)")
            .keeps("2023-02-21 10:00:00.123456")
            .stores(
                "2023-02-21 10:00:00.1234565",
                "2023-02-21 10:00:00.123457",
                Timestamp.valueOf("1960-06-01 00:00:00.5"),
                "1960-06-01 00:00:00.500000"),
        new TypeCase("TIMESTAMP(3) NULL")
            .stores(
                "2024-05-01 09:00:00.25",
                "2024-05-01 00:00:00.250",
                "2024-05-01T00:00:00.5Z",
                "2024-05-01 00:00:00.500"));
  }

  static Stream<TypeCase> times() {
    return Stream.of(
        new TypeCase("TIME(6)")
            .keeps("08:15:59.999999", "-838:59:58.500000", "-00:00:00.500000")
            .stores("1 12:00:00.1", "36:00:00.100000")
            .refuses("59", "10:60:00")
            .refuses("ambiguous", 1000),
        new TypeCase("TIME")
            .stores(
                java.sql.Time.valueOf("36:00:00"),
                "36:00:00",
                "9:05 pm",
                "21:05:00",
                "101530",
                "10:15:30")
            .refuses("has a date", Timestamp.valueOf("2022-03-21 10:00:00")));
  }
}
