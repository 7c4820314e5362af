package matrixonewriter.tools;

import java.util.stream.Stream;
import matrixonewriter.testing.Db;
import matrixonewriter.testing.Example;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.RealDatax;

/** Runs examples/stream2matrixone.json in a database of its own, and shows what was stored. */
public final class RunExample {
  private RunExample() {}

  public static void main(String[] arguments) throws Exception {
    Outcome outcome;
    try (Db db = new Db()) {
      System.out.println(
          "Host: "
              + (RealDatax.has("streamreader")
                  ? "DataX at " + RealDatax.HOME
                  : "the project's test host (set DATAX_HOME to use DataX)"));
      Example.createTables(db);
      outcome = new Example("stream2matrixone", db.name).run();
      Stream.of(outcome.log.split("\n"))
          .filter(line -> !outcome.ok() || line.matches(".*(Job \\d{14}|sending by).*"))
          .forEach(System.out::println);
      System.out.println("M_ID|M_NAME|rows");
      db.rows("SELECT M_ID, M_NAME, COUNT(*) FROM m_user GROUP BY M_ID, M_NAME")
          .forEach(System.out::println);
    }
    if (!outcome.ok()) {
      throw new IllegalStateException("the job failed: " + outcome.error);
    }
  }
}
