package matrixonewriter.testing;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A PostgreSQL on loopback that ends with this JVM. */
final class LocalPostgres {
  private LocalPostgres() {}

  /** Gives the port, on which the server will soon answer. */
  static int start(String user, String password) throws IOException, InterruptedException {
    Path home = Files.createTempDirectory("postgresql");
    Path initdb = Commands.find("initdb");
    if (initdb == null) {
      // Not below the user's home: the server may run as another user, who cannot enter that.
      initdb = LocalServers.install(home.resolve("programs"), "postgresql", "initdb");
    }
    if (initdb == null) {
      throw new IOException("No PostgreSQL. Put initdb, micromamba or conda on PATH.");
    }
    List<String> prefix = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      // PostgreSQL refuses to run as root.
      prefix.addAll(asList("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
      Commands.require("chown", "65534", home.toString());
    }
    Path secret = Files.write(home.resolve("password"), singletonList(password));
    String data = "-D" + home.resolve("data");
    List<String> create = new ArrayList<>(prefix);
    create.addAll(asList(initdb.toString(), data, "-U" + user, "--pwfile=" + secret));
    create.addAll(asList("-Ascram-sha-256", "-EUTF8", "--no-locale", "--no-sync"));
    Commands.require(create.toArray(new String[0]));

    int port = LocalServers.freePort();
    ProcessBuilder command = new ProcessBuilder(prefix).directory(home.toFile());
    String postgres = initdb.toRealPath().resolveSibling("postgres").toString();
    command.command().addAll(asList(postgres, data, "-p" + port, "-h127.0.0.1", "-k" + home, "-F"));
    command.command().addAll(asList("-cwal_level=logical", "-cmax_replication_slots=100"));
    LocalServers.start(command, home, Process::destroy);
    return port;
  }
}
