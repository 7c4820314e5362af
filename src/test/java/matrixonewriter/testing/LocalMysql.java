package matrixonewriter.testing;

import static java.util.Collections.singletonList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/** A MySQL 8 on loopback that ends with this JVM. */
final class LocalMysql {
  private LocalMysql() {}

  /** Null where there is neither MySQL 8 nor a way to install it. */
  static Path findOrInstall() throws IOException, InterruptedException {
    Path onPath = Commands.find("mysqld");
    if (onPath != null && Commands.require(onPath.toString(), "--version").contains("Ver 8.")) {
      return onPath;
    }
    Path cache = Paths.get(System.getProperty("user.home"), ".cache", "matrixonewriter", "mysql");
    return LocalServers.install(cache, "mysql-server=8.4", "mysqld");
  }

  /** Gives the port, on which the server will soon answer. */
  static int start(Path mysqld) throws IOException, InterruptedException {
    Path home = Files.createTempDirectory("mysql");
    int port = LocalServers.freePort();
    // DataX's own MySQL driver needs the older kind of password.
    String login =
        "ALTER USER root@localhost IDENTIFIED WITH mysql_native_password BY '"
            + TestServer.PASSWORD
            + "';";
    Path setUp = Files.write(home.resolve("init.sql"), singletonList(login));
    String data = "--datadir=" + home.resolve("data");
    String user = "--user=" + System.getProperty("user.name");
    Commands.require(mysqld.toString(), "--no-defaults", "--initialize-insecure", data, user);
    ProcessBuilder command =
        new ProcessBuilder(
            mysqld.toString(),
            "--no-defaults",
            data,
            user,
            "--port=" + port,
            "--bind-address=127.0.0.1",
            "--socket=" + home.resolve("socket"),
            "--mysqlx=OFF",
            "--local-infile=ON",
            "--character-set-server=utf8mb4",
            "--log-bin=binlog",
            "--server-id=1",
            "--sync-binlog=0",
            "--loose-mysql-native-password=ON",
            "--innodb-flush-log-at-trx-commit=2",
            "--init-file=" + setUp);
    // A zone with summer time, which only the server knows the rules of.
    command.environment().put("TZ", "PST8PDT,M3.2.0,M11.1.0");
    LocalServers.start(command, home, Process::destroyForcibly);
    return port;
  }
}
