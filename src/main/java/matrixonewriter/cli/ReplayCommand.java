package matrixonewriter.cli;

import static java.util.Collections.emptyMap;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.config.WriterException;
import matrixonewriter.job.LoadJob;
import matrixonewriter.migration.TargetLogin;
import matrixonewriter.reader.ReaderSchema;
import matrixonewriter.schema.Table;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Server;
import matrixonewriter.server.Sql;
import matrixonewriter.value.DateFormats;
import matrixonewriter.value.Values;
import matrixonewriter.write.Rejection;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The command {@code replay}. It checks all of its files, and then runs ordinary jobs over them.
 */
@Command(
    name = "replay",
    description = "Loads the rows of reject files, once they have been mended.",
    sortOptions = false,
    exitCodeListHeading = "Exit status:%n",
    exitCodeList = {"0:No row was rejected.", "1:Some rows were rejected again.", "2:Failed."})
final class ReplayCommand implements Callable<Integer> {
  private static final int SHOWN_REASONS = 10;

  @Parameters(paramLabel = "FILE", arity = "1..*", description = "Files from a job's rejectDir.")
  private List<Path> files = new ArrayList<>();

  @Mixin private TargetOptions to = new TargetOptions();

  @Option(
      names = "--table",
      description = "Load into this table of --to, not the one that the file names.")
  private @Nullable String table;

  @Option(
      names = "--write-mode",
      paramLabel = "MODE",
      description = "insert (the default), \"insert ignore\", update or replace.")
  private String writeMode = "insert";

  @Option(names = "--session", paramLabel = "SQL", description = "As the job's session.")
  private List<String> session = new ArrayList<>();

  @Option(
      names = "--decimal-separator",
      paramLabel = "MARK",
      description = "As the job's decimalSeparator.")
  private String decimalSeparator = ".";

  @Option(
      names = "--date-format",
      paramLabel = "FORMAT",
      description = "As the job's extraFormats.")
  private List<String> dateFormats = new ArrayList<>();

  @Option(
      names = "--text",
      split = ",",
      paramLabel = "COLUMN",
      description = "Binary columns whose values are text, not base64.")
  private List<String> text = new ArrayList<>();

  @Option(
      names = "--base64",
      split = ",",
      paramLabel = "COLUMN",
      description = "Other columns whose values are base64.")
  private List<String> base64 = new ArrayList<>();

  @Option(
      names = "--reject-dir",
      paramLabel = "DIR",
      description = "Where rows that are rejected again go. Default: beside the first FILE.")
  private @Nullable String rejectDir;

  private long entries;
  private final AtomicLong rejected = new AtomicLong();

  @Override
  public Integer call() throws IOException, SQLException {
    TargetLogin target = to.login();
    for (ReplayedRows rows : check(target)) {
      load(target.config(parameter(target, rows)), rows);
    }
    System.out.println("Rows: " + entries + " read, " + rejected + " rejected again");
    if (rejected.get() > 0) {
      System.out.println(
          "Those are in new files in " + rejectFolder() + "; mend and replay just those");
    }
    return rejected.get() == 0 ? 0 : 1;
  }

  /** A slip anywhere in the files is reported before any row is stored. */
  private List<ReplayedRows> check(TargetLogin target) throws IOException, SQLException {
    Map<String, Boolean> declared = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    text.forEach(column -> declared.put(column, false));
    base64.forEach(column -> declared.put(column, true));
    List<ReplayedRows> groups = new ArrayList<>();
    Set<Path> seen = new HashSet<>();
    try (Server server = Server.connect(target.login())) {
      for (Path file : files) {
        try (RejectReader reader = new RejectReader(file)) {
          if (!seen.add(file.toRealPath())) {
            throw new WriterException(file + " is given twice, which would store its rows twice");
          }
          // Groups do not span files, so a later file's rows follow those of an earlier one.
          int first = groups.size();
          for (RejectEntry entry; (entry = reader.next()) != null; entries++) {
            RejectEntry read = entry;
            ReplayedRows group =
                groups.subList(first, groups.size()).stream()
                    .filter(known -> known.includes(read))
                    .findFirst()
                    .orElse(null);
            if (group == null) {
              TableName name = tableOf(entry, target);
              Table described =
                  server.withRollback(
                      connection -> new Catalog(connection, server.info()).describe(name));
              group = new ReplayedRows(file, entry, described, declared);
              groups.add(group);
            }
            group.values(entry);
          }
        }
      }
    }
    for (String column : declared.keySet()) {
      if (groups.stream()
          .flatMap(rows -> rows.names.stream())
          .noneMatch(column::equalsIgnoreCase)) {
        throw new WriterException("--text or --base64 names " + column + ", which no entry has");
      }
    }
    return groups;
  }

  private TableName tableOf(RejectEntry entry, TargetLogin target) {
    if (table != null) {
      return target.table(TableName.unquote(table));
    }
    String prefix = target.database + ".";
    if (!entry.table.regionMatches(true, 0, prefix, 0, prefix.length())) {
      throw new WriterException(
          entry.place
              + ": the row is for "
              + Values.show(entry.table)
              + ", but --to names the database "
              + target.database
              + "; change --to, or give --table");
    }
    return target.table(entry.table.substring(prefix.length()));
  }

  private Map<String, Object> parameter(TargetLogin target, ReplayedRows rows) {
    Map<String, Object> parameter = target.parameter(rows.table.name.name());
    parameter.put("column", rows.names.stream().map(Sql::name).collect(toList()));
    // Not the session of migrate, which turns foreign keys off.
    parameter.put("session", session);
    parameter.put("writeMode", writeMode);
    parameter.put("decimalSeparator", decimalSeparator);
    parameter.put("rejectDir", rejectFolder());
    return parameter;
  }

  private String rejectFolder() {
    return rejectDir != null
        ? rejectDir
        : String.valueOf(files.get(0).toAbsolutePath().getParent());
  }

  private void report(Rejection rejection) {
    if (rejected.incrementAndGet() <= SHOWN_REASONS) {
      System.out.println("rejected: " + rejection.reason);
    }
  }

  private void load(WriterConfig config, ReplayedRows rows) throws IOException {
    LoadJob job =
        new LoadJob(
            config,
            new ReaderSchema("replay", emptyMap(), config),
            new DateFormats(emptyMap(), dateFormats));
    try (RejectReader reader = new RejectReader(rows.file)) {
      job.prepare();
      job.split(1);
      job.runTask(0, rows.from(reader), this::report);
      job.finish();
    } finally {
      job.close();
    }
  }
}
