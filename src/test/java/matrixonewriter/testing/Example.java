package matrixonewriter.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A job from examples/, pointed at the server of this run. */
public final class Example {
  private final String name;
  private String text;

  public Example(String name, String database) throws IOException {
    this.name = name;
    text =
        Folders.read(Paths.get("examples", name + ".json"))
            .replace("mo_demo", database)
            .replace("127.0.0.1:6001", TestServer.get().address)
            .replace("\"root\"", Json.MAPPER.writeValueAsString(TestServer.USER))
            .replace("\"111\"", Json.MAPPER.writeValueAsString(TestServer.PASSWORD));
  }

  public static void createTables(Db db) throws IOException {
    db.execute(
        Folders.read(Paths.get("examples", "schema.sql"))
            .replace("mo_demo", db.name)
            .trim()
            .split(";"));
  }

  public Example replace(String old, String replacement) {
    text = text.replace(old, replacement);
    return this;
  }

  /**
   * Through real DataX where there is one. The test host plays streamreader's part and no other's.
   */
  public Outcome run() throws IOException, InterruptedException {
    JsonNode job = Json.MAPPER.readTree(text);
    JsonNode reader = job.at("/job/content/0/reader");
    if (RealDatax.has(reader.get("name").asText())) {
      return RealDatax.run(
          Json.asMap(job), Collections.singletonMap("MATRIXONE_PASSWORD", TestServer.PASSWORD));
    }
    assumeTrue(
        reader.get("name").asText().equals("streamreader"),
        name + " needs real DataX with " + reader.get("name") + ": set DATAX_HOME");
    List<Object> values = new ArrayList<>();
    reader
        .at("/parameter/column")
        .forEach(column ->
            values.add(
                column.get("value").isNumber()
                    ? column.get("value").asLong()
                    : column.get("value").asText()));
    List<Object[]> rows =
        Collections.nCopies(reader.at("/parameter/sliceRecordCount").asInt(), values.toArray());
    return new TestHost(Json.asMap(job.at("/job/content/0/writer/parameter")))
        .errorLimit(job.at("/job/setting/errorLimit/record").asLong(Long.MAX_VALUE))
        .runTasks(Collections.nCopies(job.at("/job/setting/speed/channel").asInt(), rows));
  }
}
