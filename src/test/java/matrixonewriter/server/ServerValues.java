package matrixonewriter.server;

import static java.util.Arrays.asList;

import matrixonewriter.schema.Table;

/** What a server would tell, for tests that need none. */
public final class ServerValues {
  private ServerValues() {}

  public static ServerInfo matrixOne() {
    return new ServerInfo(
        asList(
            "8.0.30-MatrixOne-v4.2.0",
            "67108864",
            "1",
            "STRICT_TRANS_TABLES",
            "1",
            "+00:00",
            "UTC"));
  }

  public static Catalog.Entry entry(Table table) {
    return new Catalog.Entry(table, new TableSignature(table.name, true, "", ""), null);
  }
}
