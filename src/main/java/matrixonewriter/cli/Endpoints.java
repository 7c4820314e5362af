package matrixonewriter.cli;

import static java.util.Arrays.asList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import matrixonewriter.config.WriterException;
import matrixonewriter.reader.SourceLogin;
import matrixonewriter.source.Engine;
import matrixonewriter.source.SourceConnection;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.TargetLogin;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that name a source database and its target. Commands take them as a mixin. */
final class Endpoints {
  private static final String SOURCE_PASSWORD = "SOURCE_PASSWORD";

  @Option(
      names = "--from",
      required = true,
      paramLabel = "URL",
      description = "The source: jdbc:mysql://host:3306/db or jdbc:postgresql://host:5432/db.")
  private String from = "";

  @Option(
      names = "--from-user",
      required = true,
      paramLabel = "USER",
      description = "The source's user. The password is read from " + SOURCE_PASSWORD + ".")
  private String fromUser = "";

  @Mixin private final TargetOptions target = new TargetOptions();

  @Option(
      names = "--tables",
      split = ",",
      paramLabel = "TABLE",
      description = "Only these tables of the source. Default: all.")
  private List<String> tables = new ArrayList<>();

  SourceLogin source() {
    refusePassword("--from", from, SOURCE_PASSWORD);
    Engine engine = Engine.ofUrl(from);
    String url = from;
    if (engine == Engine.MYSQL && !from.contains("characterEncoding=")) {
      // The reader's driver would use the server's default, which may be latin1.
      url += (from.contains("?") ? "&" : "?") + "characterEncoding=utf8";
    }
    return new SourceLogin(engine.reader, url, fromUser, System.getenv(SOURCE_PASSWORD));
  }

  TargetLogin target() {
    return target.login();
  }

  /** The chosen tables of the source. */
  List<SourceTable> tables(SourceConnection source) throws SQLException {
    return source.tables(tables);
  }

  static void refusePassword(String option, String url, String variable) {
    if (url.matches("(?is).*[?&(,;]password\\d?\\s*=.*|[^?]*//[^/?]*:[^?]*@.*")) {
      throw new WriterException(
          option + " holds a password, which other users can see; put it in " + variable);
    }
  }

  /** Text with neither password in it. */
  static String hidePasswords(String text) {
    String hidden = text;
    for (String variable : asList(SOURCE_PASSWORD, TargetOptions.PASSWORD)) {
      hidden = TargetLogin.secret(System.getenv(variable)).hide(hidden);
    }
    return hidden;
  }
}
