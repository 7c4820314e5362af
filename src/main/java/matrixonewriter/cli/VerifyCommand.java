package matrixonewriter.cli;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import matrixonewriter.migration.TargetLogin;
import matrixonewriter.server.Server;
import matrixonewriter.source.Source;
import matrixonewriter.verify.Verdict;
import matrixonewriter.verify.Verifier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The command {@code verify}. */
@Command(
    name = "verify",
    description = "Compares every value of the source's tables with their copies in the target.",
    exitCodeListHeading = "Exit status:%n",
    exitCodeList = {"0:Equal.", "1:Different.", "2:Could not tell."})
final class VerifyCommand implements Callable<Integer> {
  @Mixin private Endpoints endpoints = new Endpoints();

  private final List<Verdict.Kind> verdicts = new ArrayList<>();

  @Override
  public Integer call() {
    Source from = endpoints.source();
    TargetLogin to = endpoints.target();
    try (Server target = Server.connect(to.login());
        Verifier verifier = new Verifier(from, target, to.database)) {
      verifier.compare(endpoints.tables(), this::print);
    }
    int different = Collections.frequency(verdicts, Verdict.Kind.DIFFERENT);
    int unknown = Collections.frequency(verdicts, Verdict.Kind.UNKNOWN);
    System.out.println(
        "Tables: "
            + (verdicts.size() - different - unknown)
            + " equal, "
            + different
            + " different, "
            + unknown
            + " not compared");
    return different > 0 ? 1 : unknown > 0 ? Main.FAILED_TO_RUN : 0;
  }

  private void print(Verdict verdict) {
    verdicts.add(verdict.kind);
    System.out.println(Endpoints.hidePasswords(verdict.table + ": " + verdict.summary));
    verdict.differences.forEach(line -> System.out.println("  " + line));
  }
}
