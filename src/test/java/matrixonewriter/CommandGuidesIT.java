package matrixonewriter;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Paths;
import matrixonewriter.testing.Guide;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.SourceTest;
import matrixonewriter.testing.TestServer;
import org.junit.jupiter.api.Test;

/** Follows the guides to the commands, with only hosts, names and passwords replaced. */
class CommandGuidesIT extends SourceTest {
  /** Runs the guide's shell blocks that use the plugin's jar, as one script. */
  private Outcome follow(String guide) throws Exception {
    return Guide.run(
        Guide.blocks("docs/guides/" + guide, "sh").stream()
            .filter(block -> block.contains("JAR"))
            .collect(joining())
            .replace("source password", SourceDb.PASSWORD)
            .replace("target password", TestServer.PASSWORD)
            .replace("jdbc:mysql://db1:3306/shop", source.url())
            .replace("jdbc:mysql://mo:6001/shop", db.url(db.server.address))
            .replace("--to-user root", "--to-user " + TestServer.USER),
        Paths.get("."));
  }

  @Test
  void migrateAndKeepFresh() throws Exception {
    mysql(
        "CREATE TABLE customer (id INT PRIMARY KEY, name TEXT)",
        "CREATE TABLE orders (id INT PRIMARY KEY, customer INT, FOREIGN KEY (customer) REFERENCES customer (id),"
            + " updated_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP)",
        "INSERT INTO customer VALUES (1, 'Ada')",
        "INSERT INTO orders (id, customer) VALUES (1, 1), (2, 1)");
    source.grantLog();
    follow("migrate-a-database.md").assertOk(0).assertLogs("2 equal").assertLogs("is sealed");
    command("unseal").assertOk(0);
    source.execute("DELETE FROM orders WHERE id = 1", "UPDATE orders SET customer = NULL");
    follow("keep-it-fresh.md").assertOk(0).assertLogs("orders: updated from").assertLogs("2 equal");
    assertEquals("2|<null>", db.text("SELECT id, customer FROM orders"));
  }
}
