package matrixonewriter.config;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.testing.Folders;
import matrixonewriter.testing.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriterConfigTest {
  private static WriterConfig parse(Object... pairs) {
    Map<String, Object> parameter =
        Json.map(
            "username",
            "u",
            "column",
            singletonList("*"),
            "jdbcUrl",
            "jdbc:mysql://h/d",
            "table",
            "t");
    parameter.putAll(Json.map(pairs));
    return new WriterConfig(parameter, Collections.singletonMap("SET", "from env"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      value = {
        "t_[0-2]=d.t_0 d.t_1 d.t_2",
        "t_[10-08]x=d.t_08x d.t_09x d.t_10x",
        "e.t[9-10], u=e.t9 e.t10 d.u",
        "`a,b`,`c.d`.`e``f`=d.a,b c.d.e`f",
        "`t_[0-1]`=d.t_[0-1]",
        "t,t=d.t d.t"
      })
  void expandsTables(String written, String tables) {
    assertEquals(
        tables,
        parse("table", written).destinations.stream()
            .map(destination -> destination.table.toString())
            .collect(joining(" ")));
  }

  @ParameterizedTest
  @CsvSource({
    "' INSERT ',INSERT",
    "Insert  Ignore,INSERT_IGNORE",
    "insert low_priority ignore,INSERT_IGNORE",
    "'update(id,name)',UPDATE",
    "REPLACE,REPLACE"
  })
  void readsWriteModes(String written, WriteMode mode) {
    assertEquals(mode, parse("writeMode", written).options.writeMode);
  }

  @ParameterizedTest
  @CsvSource({
    "batchsize,1,did you mean batchSize",
    "presql,x,preSql",
    "colunm,x,column",
    "write_mode,x,writeMode",
    "tables,x,table",
    "*password,x,keyVersion",
    "batchSize,0,batchSize",
    "batchSize,many,'many'",
    "writeMode,'',writeMode",
    "loadMethod,fast,'auto, load, insert'",
    "publish,true,publish",
    "emptyAsNull,no,emptyAsNull",
    "updateColumn,v,writeMode update",
    "username,' ',username",
    "jdbcUrl,jdbc:oracle:x,jdbcUrl",
    "table,t[0-999999999],100000",
    "passwordEnv,UNSET,UNSET is not set",
    "connection,x,connection"
  })
  void namesAMistake(String key, String value, String named) {
    String message = assertThrows(WriterException.class, () -> parse(key, value)).getMessage();
    assertTrue(message.contains(named), message);
  }

  @Test
  void takesNumbersAsTextAndPassesOverForeignKeys() {
    WriterConfig config =
        parse(
            "batchSize",
            " 7 ",
            "batchByteSize",
            0,
            "fetchSize",
            1,
            "version",
            1,
            "tableNumber",
            1,
            "password",
            111);
    assertEquals(
        "7 7 1 111",
        config.options.statementRows
            + " "
            + config.options.maxBatchRows
            + " "
            + config.options.maxBatchBytes
            + " "
            + config.password);
  }

  @Test
  void batchSizeCapsALoadOnlyWhenItIsSet() {
    assertEquals(2048, parse().options.statementRows);
    assertEquals(Integer.MAX_VALUE, parse().options.maxBatchRows);
  }

  @Test
  void readsThePasswordFromTheEnvironment() {
    assertEquals("from env", parse("passwordEnv", "SET", "password", "").password);
    assertThrows(WriterException.class, () -> parse("passwordEnv", "SET", "password", "both"));
  }

  @Test
  void takesAUrlApart() {
    WriterConfig config =
        parse(
            "jdbcUrl",
            "jdbc:mysql://u:p%21w@a:1,address=(host=b)(password=other)/d?serverTimezone=GMT+8");
    JdbcUrl url = config.destinations.get(0).url;
    assertEquals(
        "jdbc:mysql://a:1,address=(host=b)(password=***)/d GMT+8",
        url + " " + url.options().get("serverTimezone"));
    assertEquals("*** *** *** another", config.secrets.hide("p!w p%21w other another"));
  }

  @Test
  void theDocsAndTheTemplateAgreeWithTheCode() throws IOException {
    for (String page : asList("parameters.md", "zh-CN.md")) {
      Set<String> documented = new TreeSet<>();
      for (Matcher key =
              Pattern.compile("(?m)^\\| `(\\w+)` \\|")
                  .matcher(Folders.read(Paths.get("docs", page)).split("## jdbcUrl")[0]);
          key.find(); ) {
        documented.add(key.group(1));
      }
      assertEquals(new TreeSet<>(KnownKeys.PARAMETER), documented, page);
    }
    assertTrue(
        KnownKeys.PARAMETER.containsAll(
            Json.asMap(Json.MAPPER.readTree(new File("plugin_job_template.json")).get("parameter"))
                .keySet()));
  }
}
