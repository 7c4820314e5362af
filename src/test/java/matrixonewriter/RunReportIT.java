package matrixonewriter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.stream.Stream;
import matrixonewriter.testing.Json;
import matrixonewriter.testing.SourceTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a run leaves for programs: the report file, and the history in the target. */
class RunReportIT extends SourceTest {
  @TempDir Path folder;

  private JsonNode report(String verb, String... more) throws Exception {
    Path file = folder.resolve("run.json");
    command(
        verb,
        Stream.concat(Stream.of("--report", file.toString()), Stream.of(more))
            .toArray(String[]::new));
    return Json.MAPPER.readTree(file.toFile());
  }

  @Test
  void eachRunIsInTheFileAndInTheHistory() throws Exception {
    mysql("CREATE TABLE t (code CHAR(2) PRIMARY KEY)", "INSERT INTO t VALUES ('a'), ('b')");
    var migrated = report("migrate");
    assertEquals(
        "succeeded t 2",
        migrated.get("result").asText()
            + " "
            + migrated.at("/tables/0/name").asText()
            + " "
            + migrated.at("/tables/0/rows_read"));
    assertTrue(
        migrated.get("differences").findValuesAsText("kind").contains("case_in_unique_key"),
        migrated::toString);
    source.execute("DELETE FROM t");
    assertTrue(report("sync").at("/errors/0/message").asText().contains("--allow-empty"));
    assertEquals("different", report("verify").at("/tables/0/result").asText());
    assertEquals("failed", report("sync", "--tables", "none").get("result").asText());
    assertEquals(
        "migrate|succeeded|1|0|2 sync|failed|0|1|0",
        db.text(
            "SELECT command, result, tables_done, tables_failed, rows_read FROM datax_migration_run WHERE ended_at >= started_at ORDER BY started_at"));
  }

  @Test
  void aFileThatCannotBeWrittenStopsTheRunAtItsStart() throws Exception {
    mysql("CREATE TABLE t (v INT)");
    command("migrate", "--report", folder.resolve("missing/run.json").toString())
        .assertFails("2")
        .assertLogs("--report");
    assertEquals("", db.text("SHOW TABLES"));
  }
}
