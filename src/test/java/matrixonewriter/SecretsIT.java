package matrixonewriter;

import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import javax.net.ssl.SSLException;
import matrixonewriter.config.WriterException;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.Relay;
import matrixonewriter.testing.Relay.Fate;
import matrixonewriter.testing.TestServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What must not leave the machine or reach a log. */
class SecretsIT extends DatabaseTest {
  private static final String SECRET = "Secr3t-value";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%s/%s?password=" + SECRET,
        "root:" + SECRET + "@%s/%s",
        "%s/%s?password=" + SECRET + "&sslMode=" + SECRET,
        "(host=127.0.0.1,port=x,password=" + SECRET + ")/d"
      })
  void noPasswordIsLoggedOrThrown(String url) {
    Outcome outcome =
        db.jobAt("jdbc:mysql://" + String.format(url, db.server.address, db.name))
            .with("password", null)
            .run(pairs(0, 1));
    assertFalse(outcome.ok() || (outcome.error + outcome.log).contains(SECRET), outcome::toString);
  }

  @Test
  void aPasswordInTheUrlDrawsAWarning() {
    db.execute(PAIRS);
    db.jobAt(db.url(db.server.address) + "?password=" + TestServer.PASSWORD)
        .with("password", null)
        .run(pairs(0, 1))
        .assertOk(0)
        .assertLogs("WARN jdbcUrl holds a password");
  }

  @Test
  void aServersEchoOfAPasswordIsHidden() {
    db.execute(PAIRS);
    Outcome outcome =
        db.jobAt(db.url(db.server.address) + "?trustCertificateKeyStorePassword=" + SECRET)
            .with("preSql", singletonList("NONSENSE '" + SECRET + "'"))
            .run(pairs(0, 1))
            .assertFails("NONSENSE '***'");
    assertFalse(outcome.log.contains(SECRET));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "auto_increment_increment",
        "SELECT version()",
        "LOAD DATA",
        "DELETE FROM t",
        "COMMIT"
      })
  void theServerCanNeverReadALocalFile(String when) throws IOException {
    db.execute(PAIRS);
    StringBuffer seen = new StringBuffer();
    try (Relay relay =
        new Relay(packet -> {
          boolean first = seen.indexOf(when) < 0;
          seen.append(packet);
          return first && packet.contains(when) ? Fate.ASK_FOR_FILE : Fate.PASS;
        })) {
      db.jobAt(
              relay.url(db)
                  + "&socketTimeout=2000&allowLoadLocalInfile=true&allowLoadLocalInfileInPath=.")
          .with("preSql", singletonList("DELETE FROM t"))
          .run(pairs(0, 1));
      assertEquals(1, relay.faults.get());
    }
    assertFalse(seen.toString().contains("<modelVersion>"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"load", "insert"})
  void rowsTravelEncryptedOrNotAtAll(String method) throws IOException {
    db.execute(PAIRS);
    boolean offered = offersTls();
    Outcome outcome =
        db.jobAt(db.url(db.server.address) + "?sslMode=REQUIRED")
            .with("loadMethod", method)
            .run(pairs(0, 1));
    assertEquals(offered + " " + (offered ? "0|v0" : ""), outcome.ok() + " " + table());
  }

  @Test
  void anUntrustedCertificateIsNamedAndNotRetried() {
    assumeTrue(offersTls(), "the server offers no TLS");
    db.execute(PAIRS);
    Outcome outcome = db.jobAt(db.url(db.server.address) + "?sslMode=VERIFY_CA").run(pairs(0, 1));
    outcome.assertFails("SSLHandshakeException");
    assertFalse(outcome.error.contains("of retries"), outcome::toString);
  }

  private boolean offersTls() {
    try (Connection probe =
        DriverManager.getConnection(
            db.url(db.server.address) + "?sslMode=REQUIRED",
            TestServer.USER,
            TestServer.PASSWORD)) {
      return probe.isValid(5);
    } catch (SQLException e) {
      // MatrixOne now and then drops a handshake that it has offered.
      return WriterException.causeOfKind(e, SSLException.class) != null;
    }
  }
}
