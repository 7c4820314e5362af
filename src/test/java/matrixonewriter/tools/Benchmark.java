package matrixonewriter.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import matrixonewriter.testing.Commands;
import matrixonewriter.testing.RealDatax;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.TestServer;

/**
 * Gives every published figure, as a Markdown table and the README's chart. The arguments are the
 * Maven properties rows, rounds, loads and peers; pom.xml describes them.
 */
public final class Benchmark {
  private static final String COMMANDS = "migrate";
  private static final String POSTGRESQL_COMMANDS = "migrate-postgresql";
  private static final String FOLLOW = "follow";
  private static final String POSTGRESQL_FOLLOW = "follow-postgresql";

  private final int scale;
  private final int rounds;

  private final Set<Peer> peers = EnumSet.noneOf(Peer.class);
  private final Inputs inputs = new Inputs();
  private final List<Result> results = new ArrayList<>();

  private Benchmark(int scale, int rounds) throws IOException {
    this.scale = scale;
    this.rounds = rounds;
  }

  public static void main(String[] arguments) throws Exception {
    if (RealDatax.HOME == null) {
      throw new IllegalStateException("Set DATAX_HOME to a DataX.");
    }
    List<String> names = Loads.all().stream().map(load -> load.name).collect(toList());
    names.addAll(asList(COMMANDS, POSTGRESQL_COMMANDS, FOLLOW, POSTGRESQL_FOLLOW));
    List<String> loads = choose("loads", arguments[2], names);
    Benchmark benchmark =
        new Benchmark(positive("rows", arguments[0]), positive("rounds", arguments[1]));
    List<String> peerNames =
        Stream.of(Peer.values())
            .map(peer -> peer.name().toLowerCase(Locale.ROOT))
            .collect(toList());
    for (String name : choose("peers", arguments[3], peerNames)) {
      benchmark.include(Peer.values()[peerNames.indexOf(name)]);
    }
    benchmark.run(loads);
  }

  private static int positive(String key, String given) {
    if (!given.matches("[1-9]\\d{0,8}")) {
      throw new IllegalArgumentException(key + " is '" + given + "'; give a positive number");
    }
    return Integer.parseInt(given);
  }

  private static List<String> choose(String key, String given, List<String> known) {
    List<String> chosen = new ArrayList<>(given.equals("all") ? known : asList(given.split(",")));
    chosen.remove("none");
    if (!known.containsAll(chosen)) {
      throw new IllegalArgumentException(
          key + " is '" + given + "'; use all, none, or some of " + String.join(",", known));
    }
    return chosen;
  }

  private void include(Peer peer) {
    TestServer server = TestServer.get();
    boolean present =
        peer == Peer.LIMIT
            ? server.isMatrixOne() && server.address.matches("(127\\.0\\.0\\.1|localhost):.*")
            : peer.programs.isEmpty()
                ? RealDatax.has(peer.plugin)
                : peer.programs.stream().allMatch(program -> Commands.find(program) != null);
    if (present) {
      peers.add(peer);
    } else {
      System.err.println("Leaving out the " + peer.label + ", which is not on this machine.");
    }
  }

  private void run(List<String> chosen) throws Exception {
    String version = TestServer.get().version;
    System.out.println("Whole processes, the median of " + rounds + " rounds.\n");
    System.out.println(Result.heading(peers));
    for (Load load : Loads.all()) {
      if (chosen.contains(load.name) && isRunnable(load)) {
        report(time(load));
      }
    }
    if (chosen.contains(COMMANDS)) {
      timeCommands(SourceDb.Kind.MYSQL, "MySQL").forEach(this::report);
    }
    if (chosen.contains(POSTGRESQL_COMMANDS)) {
      timeCommands(SourceDb.Kind.POSTGRESQL, "PostgreSQL").forEach(this::report);
    }
    System.out.println("\n" + Result.FOOTNOTE);
    if (chosen.contains(FOLLOW) || chosen.contains(POSTGRESQL_FOLLOW)) {
      System.out.println("\nFollowing a live source, one run.\n\n" + FollowTrial.HEADING);
    }
    if (chosen.contains(FOLLOW)) {
      System.out.println(new FollowTrial(SourceDb.Kind.MYSQL, scale).run("MySQL"));
    }
    if (chosen.contains(POSTGRESQL_FOLLOW)) {
      System.out.println(new FollowTrial(SourceDb.Kind.POSTGRESQL, scale).run("PostgreSQL"));
    }
    drawChart("Rows a second into " + version.replaceFirst(".*MatrixOne-v?", "MatrixOne "));
  }

  private static boolean isRunnable(Load load) {
    boolean runnable =
        (TestServer.get().isMatrixOne() || !load.definition.contains("VECF32"))
            && (!Inputs.needsStockReader(load) || RealDatax.has(Inputs.reader(load)));
    if (!runnable) {
      System.err.println("Leaving out " + load.name + ": its reader or its type is missing.");
    }
    return runnable;
  }

  private void report(Result result) {
    results.add(result);
    System.out.println(result.line(peers));
  }

  private int scaled(int rows) {
    return (int) Math.max(2, (long) rows * scale / Load.USUAL_SCALE);
  }

  /** The writers take turns, so that a slow minute of the machine does not fall on one alone. */
  private Result time(Load load) throws Exception {
    Result result = new Result(load.name, load.description);
    JobTrial trial = new JobTrial(load, inputs);
    int rows = scaled(load.rows);
    for (int round = 0; round < rounds; round++) {
      result.ours.add(trial.time(JobTrial.OURS, rows));
      for (Peer peer : load.peers.keySet().stream().filter(peers::contains).collect(toList())) {
        int peerRows = scaled(load.peers.get(peer));
        Timing timing =
            peer == Peer.LIMIT ? trial.timeServersOwnLoad(rows) : trial.time(peer.plugin, peerRows);
        if (peerRows < rows) {
          result.onFewerRows.add(peer);
          Timing startUp = trial.time(peer.plugin, 0);
          timing = startUp == Timing.FAILED ? startUp : timing.without(startUp);
        }
        result.add(peer, timing);
      }
    }
    return result;
  }

  private List<Result> timeCommands(SourceDb.Kind kind, String engine) throws Exception {
    List<Result> commands =
        asList(
            new Result(
                "migrate",
                "From " + engine + ": a large table and " + CommandTrial.SMALL_TABLES + " small"),
            new Result("verify", "The same database"),
            new Result("sync", "The same, with 1% of the large table changed"),
            new Result("follow", "The same, with a backlog on half of the large table"));
    CommandTrial trial = new CommandTrial(kind, scale);
    for (int round = 0; round < rounds; round++) {
      Map<String, Timing> timings = trial.timeCommands();
      commands.forEach(result -> result.ours.add(timings.get(result.name)));
      for (Peer peer : peers) {
        if (kind == SourceDb.Kind.MYSQL && !peer.programs.isEmpty()) {
          Timing dump = trial.timeDump(peer);
          commands.forEach(result -> result.add(peer, dump));
        }
      }
    }
    return commands;
  }

  /** A trial run must not replace the published chart. */
  private void drawChart(String title) throws IOException {
    List<Result> charted =
        results.stream().filter(result -> Chart.LOADS.contains(result.name)).collect(toList());
    boolean whole =
        charted.size() == Chart.LOADS.size()
            && scale >= Load.USUAL_SCALE
            && peers.containsAll(EnumSet.of(Peer.VENDOR, Peer.MYSQLWRITER));
    if (!charted.isEmpty()) {
      Path file = Paths.get(whole ? "docs" : "target", "speed.svg");
      Files.write(file, Chart.draw(title, charted).getBytes(UTF_8));
      System.out.println("\nChart: " + file);
    }
  }
}
