package matrixonewriter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import matrixonewriter.testing.Commands;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Folders;
import matrixonewriter.testing.Guide;
import matrixonewriter.testing.RealDatax;
import matrixonewriter.testing.TestServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the guides that run jobs, with only the server, the login and the database replaced. */
class JobGuidesIT extends DatabaseTest {
  @TempDir Path folder;

  private String aimed(String text) {
    return text.replace("mo_demo", db.name)
        .replace("127.0.0.1:6001", db.server.address)
        .replace("127.0.0.1 -P 6001", db.server.address.replace(":", " -P "))
        .replaceAll("\\broot\\b", TestServer.USER)
        .replaceAll("(-p|\"|=)111\\b", "$1" + TestServer.PASSWORD);
  }

  private void follow(String guide) throws Exception {
    String script =
        Guide.blocks("docs/guides/" + guide, "sh").stream()
            .filter(block -> !block.contains("JAR"))
            .collect(joining());
    Guide.run(aimed(script), folder).assertOk(0);
  }

  private String amounts() {
    return db.text("SELECT id, amount FROM orders ORDER BY id");
  }

  @Test
  void eachGuideEndsAsItSays() throws Exception {
    RealDatax.assumePresent();
    assumeTrue(
        Commands.find("mysql") != null && Commands.find("python") != null,
        "needs mysql and python on PATH");
    Path examples = Files.createDirectory(folder.resolve("examples"));
    for (Path file : Folders.below(Paths.get("examples"))) {
      if (Files.isRegularFile(file)) {
        Files.write(
            examples.resolve(file.getFileName()), aimed(Folders.read(file)).getBytes(UTF_8));
      }
    }
    follow("load-a-file.md");
    assertEquals("1|120.50 2|2500.00 3|<null>", amounts());
    follow("reload-one-day.md");
    assertEquals("1|120.50 2|2400.00 3|<null> 4|75.00", amounts());
    follow("keep-it-fresh.md");
    assertEquals("1|120.50 3|18.80 4|75.00", amounts());
    follow("when-a-job-fails.md");
    assertEquals(
        "succeeded|1000", db.text("SELECT MIN(job_state), SUM(rows_written) FROM load_status"));

    Files.write(
        folder.resolve("job.json"),
        aimed(Guide.blocks("README.md", "json").get(0)).getBytes(UTF_8));
    Guide.run("python $DATAX_HOME/bin/datax.py job.json", folder).assertOk(0);
    assertEquals("1|120.50 2|2500.00 3|<null> 4|75.00", amounts());
  }
}
