package matrixonewriter.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static matrixonewriter.migration.Json.map;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Sql;
import matrixonewriter.source.DataxReader;
import matrixonewriter.source.KeyRange;
import matrixonewriter.source.Source;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.TableReader;

/** An ordinary DataX job that reloads one table in one transaction. It holds no password. */
final class JobFile {
  /** What DataX or the writer would replace. Neither has a way to escape it. */
  private static final Pattern VARIABLE =
      Pattern.compile("\\$\\{?(SOURCE_PASSWORD|loglevel)\\b|@table");

  /** File systems take 255 bytes, with the extension. */
  private static final int LONGEST_NAME = 250;

  private JobFile() {}

  static void write(Path folder, CopyRun run, SourceTable table) {
    Source source = run.snapshot().source;
    DataxReader reader = source.engine.dataxReader();
    List<String> queries = queries(run, table, reader);
    String create = run.plan().ddl(table).createPlain();
    Matcher variable = VARIABLE.matcher(create + queries + source.url + source.user);
    if (variable.find()) {
      throw new WriterException(
          "table "
              + table.name
              + " cannot have a job file: a job would replace its "
              + variable.group());
    }
    Map<String, Object> reading =
        map(
            "username",
            source.user,
            "password",
            "${SOURCE_PASSWORD}",
            "session",
            singletonList(reader.useUtc()),
            "connection",
            singletonList(
                map("jdbcUrl", singletonList(reader.url(source.url)), "querySql", queries)));
    Map<String, Object> writing = run.target.login.parameter(run.target.table(table.name));
    writing.put("column", table.table.columnNames().stream().map(Sql::name).collect(toList()));
    writing.put("emptyAsNull", false);
    if (run.settings.rejectDir != null) {
      writing.put("rejectDir", run.settings.rejectDir.toAbsolutePath().toString());
    }
    writing.put("preSql", singletonList(create));
    writing.put("publish", "overwrite");
    Map<String, Object> content =
        map(
            "reader", map("name", reader.name(), "parameter", reading),
            "writer", map("name", "matrixonewriter", "parameter", writing));
    Map<String, Object> setting =
        map("speed", map("channel", queries.size()), "errorLimit", map("record", 0));
    try {
      Json.write(
          Files.createDirectories(folder).resolve(fileName(table.name)),
          map("job", map("setting", setting, "content", singletonList(content))));
    } catch (IOException e) {
      throw new WriterException("--write-jobs could not write to " + folder, e);
    }
  }

  private static List<String> queries(CopyRun run, SourceTable table, DataxReader plugin) {
    TableReader reader = new TableReader(run.snapshot(), table);
    String select =
        table.table.columns.stream()
            .map(plugin::cast)
            .collect(joining(", ", "SELECT ", table.fromWhere()));
    List<KeyRange> ranges;
    try {
      ranges = reader.split(reader.count(TableReader.ALL), run.settings.parallel);
    } catch (WriterException e) {
      throw new WriterException(table.name, e);
    }
    return ranges.stream().map(range -> select + reader.condition(range)).collect(toList());
  }

  /** A table's name may hold a slash, and the locale may allow only ASCII in a file's. */
  private static String fileName(String table) throws IOException {
    String encoded = URLEncoder.encode(table, "UTF-8").replace("*", "%2A");
    if (encoded.length() > LONGEST_NAME) {
      String digest = "-" + UUID.nameUUIDFromBytes(table.getBytes(UTF_8));
      encoded = encoded.substring(0, LONGEST_NAME - digest.length()) + digest;
    }
    return encoded + ".json";
  }
}
