package matrixonewriter.cli;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import matrixonewriter.config.WriterException;
import matrixonewriter.migration.FollowState;
import matrixonewriter.migration.Json;
import matrixonewriter.migration.RememberedChoices;
import matrixonewriter.migration.TargetDatabase;
import matrixonewriter.migration.TargetLogin;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Server;
import matrixonewriter.source.Choices;
import matrixonewriter.source.Source;
import matrixonewriter.verify.Verdict;
import matrixonewriter.verify.Verifier;
import org.jspecify.annotations.Nullable;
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

  private final List<Verdict> verdicts = new ArrayList<>();

  @Override
  public Integer call() {
    return endpoints.reporting("verify", this::verify, this::json);
  }

  private Map<String, Object> json(@Nullable Throwable failure) {
    Verdict.Kind worst =
        verdicts.stream()
            .map(verdict -> verdict.kind)
            .max(Comparator.naturalOrder())
            .orElse(Verdict.Kind.UNKNOWN);
    return Json.map(
        "result", failure == null ? word(worst) : "failed",
        "tables",
            verdicts.stream()
                .map(verdict ->
                    Json.map(
                        "name",
                        verdict.table,
                        "result",
                        word(verdict.kind),
                        "summary",
                        Endpoints.hidePasswords(verdict.summary),
                        "differences",
                        verdict.differences))
                .collect(toList()),
        "errors",
            failure == null
                ? emptyList()
                : singletonList(
                    Json.map(
                        "message", Endpoints.hidePasswords(WriterException.describe(failure)))));
  }

  private static String word(Verdict.Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  private int verify() {
    Source from = endpoints.source();
    TargetLogin to = endpoints.target();
    Choices given = endpoints.choices();
    try (Server server = Server.connect(to.login());
        TargetDatabase target = new TargetDatabase(to);
        Verifier verifier =
            new Verifier(from, server, to.database, new FollowState(target)::awaitRound)) {
      verifier.compare(source -> remembered(target, given, source), this::print);
    }
    List<Verdict.Kind> kinds = verdicts.stream().map(verdict -> verdict.kind).collect(toList());
    int different = Collections.frequency(kinds, Verdict.Kind.DIFFERENT);
    int unknown = Collections.frequency(kinds, Verdict.Kind.UNKNOWN);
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

  /** A user who may read only the copied tables can still compare them. */
  private static Choices remembered(TargetDatabase target, Choices given, String source) {
    try {
      return new RememberedChoices(target).after(given, source);
    } catch (WriterException e) {
      if (!(e.getCause() instanceof SQLException)
          || Fault.of((SQLException) e.getCause()) != Fault.DENIED) {
        throw e;
      }
      System.out.println(
          "This user may not read the remembered options, so only those given count");
      return given;
    }
  }

  private void print(Verdict verdict) {
    verdicts.add(verdict);
    System.out.println(Endpoints.hidePasswords(verdict.table + ": " + verdict.summary));
    verdict.differences.forEach(line -> System.out.println("  " + line));
  }
}
