package matrixonewriter.migration;

import static java.util.Collections.singletonList;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.config.WriterException;
import matrixonewriter.reader.SourceLogin;
import matrixonewriter.source.SourceTable;

/** An ordinary DataX job that reloads one table in one transaction. It holds no password. */
final class JobFile {
  /** What DataX or the writer would replace. Neither has a way to escape it. */
  private static final Pattern VARIABLE =
      Pattern.compile("\\$\\{?(SOURCE_PASSWORD|loglevel)\\b|@table");

  private JobFile() {}

  static void write(
      Path folder, Session session, SourceTable table, List<String> queries, String create) {
    SourceLogin source = session.source;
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
            singletonList(source.engine.useUtc),
            "connection",
            singletonList(map("jdbcUrl", singletonList(source.url), "querySql", queries)));
    Map<String, Object> writing = session.parameter(table.name, table.columnNames());
    writing.put("preSql", singletonList(create));
    writing.put("publish", "overwrite");
    Map<String, Object> content =
        map(
            "reader", map("name", source.reader, "parameter", reading),
            "writer", map("name", "matrixonewriter", "parameter", writing));
    Map<String, Object> setting =
        map("speed", map("channel", queries.size()), "errorLimit", map("record", 0));
    try (OutputStream file =
            Files.newOutputStream(Files.createDirectories(folder).resolve(fileName(table.name)));
        JsonGenerator json = new JsonFactory().createGenerator(file).useDefaultPrettyPrinter()) {
      write(json, map("job", map("setting", setting, "content", singletonList(content))));
    } catch (IOException e) {
      throw new WriterException("--write-jobs could not write to " + folder, e);
    }
  }

  /** A table's name may hold a slash, and the locale may allow only ASCII in a file's. */
  private static String fileName(String table) throws IOException {
    return URLEncoder.encode(table, "UTF-8").replace("*", "%2A") + ".json";
  }

  private static Map<String, Object> map(Object... pairs) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int index = 0; index < pairs.length; index += 2) {
      map.put((String) pairs[index], pairs[index + 1]);
    }
    return map;
  }

  private static void write(JsonGenerator json, Object value) throws IOException {
    if (value instanceof Map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> member : ((Map<?, ?>) value).entrySet()) {
        json.writeFieldName(String.valueOf(member.getKey()));
        write(json, member.getValue());
      }
      json.writeEndObject();
    } else if (value instanceof List) {
      json.writeStartArray();
      for (Object item : (List<?>) value) {
        write(json, item);
      }
      json.writeEndArray();
    } else {
      json.writeObject(value);
    }
  }
}
