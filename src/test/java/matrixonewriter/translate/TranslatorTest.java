package matrixonewriter.translate;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Map;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.MysqlTypes;
import matrixonewriter.source.SourceEngine;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TranslatorTest {
  private static final Map<String, String> TYPES =
      Map.of("n", "int", "price", "decimal(9,2)", "day", "date", "doc", "json");

  private static String translate(String engine, String sql) {
    Syntax syntax = SourceEngine.forUrl("jdbc:" + engine + "://host/db").orElseThrow().syntax();
    try {
      String whole =
          Translator.expression(
                  sql,
                  syntax,
                  name -> Column.of(name, MysqlTypes.parse(TYPES.getOrDefault(name, "text"))))
              .sql;
      return whole.substring(1, whole.length() - 1);
    } catch (Untranslatable e) {
      return e.reason();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '§',
      textBlock =
          """
              (n / 2) => (`n` DIV 2)
              (price / (2)::numeric) => (`price` / (2))
              (day + 1) => (`day` + INTERVAL 1 DAY)
              (now() - '01:30:00'::interval) => (CURRENT_TIMESTAMP(6) - INTERVAL 5400 second)
              (now() AT TIME ZONE 'utc'::text) => (UTC_TIMESTAMP(6))
              ((top)::text = ANY ((ARRAY['a'::character varying, 'b'::character varying])::text[])) => ((`top`) IN ('a', 'b'))
              (n <> ALL (ARRAY[1, '-2'::integer])) => (`n` NOT IN (1, (-2)))
              (s !~~ 'a\\''; --'::text) => (`s` NOT LIKE 'a\\\\''; --')
              (s ~* '^a'::text) => ((REGEXP_LIKE(`s`, '^a', 'i')))
              ("a`""b" || 'x'::text) => (CONCAT(`a``"b`, 'x'))
              concat(s, n) => COALESCE(CONCAT_WS('', `s`, `n`), '')
              (n IS DISTINCT FROM 1) => ((NOT (`n` <=> 1)))
              (doc ->> 'k'::text) => (JSON_UNQUOTE(JSON_EXTRACT(`doc`, '$.k')))
              date_trunc('month'::text, day) => CAST(DATE_FORMAT(`day`, '%Y-%m-01') AS DATETIME)
          (day - day) => it uses the operator - on `day` and `day`
              GREATEST(n, 1) => it uses the function greatest
              other.lower(s) => it uses the function other.lower
              (doc = '{}'::jsonb) => it uses a comparison of `doc`
              (n # 1) => it uses SQL that has no translation
          """)
  void postgresql(String sql, String expected) {
    assertEquals(expected, translate("postgresql", sql));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '§',
      textBlock =
          """
                  (`a``b` in (_utf8mb4'it\\'s',_latin1'\\\\')) => (`a``b` IN ('it''s', '\\\\'))
                  cast(`n` as char(2) charset utf8mb4) => LEFT(CAST(`n` AS CHAR), 2)
                  concat(`n`) => concat(`n`, '')
              (`n` * `n`) => (CAST(`n` AS SIGNED) * `n`)
          (`n` <=> NULL) => (((`n` <=> NULL)))
                  (now() + interval 1 day) => (now() + INTERVAL 1 day)
                  timestampdiff(DAY,`day`,now()) => timestampdiff(DAY, `day`, now())
                  `shop`.`own`(`n`) => it uses the function shop.own
                  (`s` collate utf8mb4_bin) => it uses SQL that has no translation
          """)
  void mysql(String sql, String expected) {
    assertEquals(expected, translate("mysql", sql));
  }
}
