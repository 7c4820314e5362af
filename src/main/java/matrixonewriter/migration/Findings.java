package matrixonewriter.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import matrixonewriter.config.WriterException;
import matrixonewriter.source.Finding;
import matrixonewriter.source.Snapshot;
import matrixonewriter.source.Source;

/** All that a run has found to differ, told by kind. */
final class Findings {
  /** Of a kind that takes no decision for each, only so many are named in a line. */
  private static final int NAMED = 12;

  private final Map<List<Object>, Finding> all = new LinkedHashMap<>();
  private volatile String home = "";

  void setHome(String schema) {
    home = schema;
  }

  /** The first reason for a part stays. */
  synchronized void add(Finding finding) {
    all.putIfAbsent(
        asList(
            finding.kind,
            finding.owner,
            finding.part,
            finding.part.isEmpty() ? finding.detail : ""),
        finding);
  }

  void addAll(Findings other) {
    home = other.home;
    other.sorted().forEach(this::add);
  }

  synchronized List<Finding> sorted() {
    return all.values().stream()
        .sorted(Comparator.comparing(finding -> finding.kind))
        .collect(toList());
  }

  /** A line for each kind. */
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    sorted().stream()
        .collect(groupingBy(finding -> finding.kind, TreeMap::new, toList()))
        .forEach(
            (kind, findings) -> lines.add(oneLine(heading(kind) + ": " + names(kind, findings))));
    return lines;
  }

  private static String heading(Finding.Kind kind) {
    return (kind.copied ? "Differs: " : "Not copied: ") + kind.label;
  }

  private String names(Finding.Kind kind, List<Finding> findings) {
    int named = kind.guardsRows() ? findings.size() : Math.min(NAMED, findings.size());
    StringJoiner line = new StringJoiner("; ");
    findings.subList(0, named).stream()
        .collect(groupingBy(finding -> finding.detail, LinkedHashMap::new, toList()))
        .forEach((detail, same) ->
            line.add(
                same.stream().map(finding -> finding.subject(home)).collect(joining(", "))
                    + (detail.isEmpty() ? "" : " (" + detail + ")")));
    return named == findings.size()
        ? line.toString()
        : line + "; and " + (findings.size() - named) + " more, which --report lists";
  }

  List<Map<String, Object>> json() {
    return sorted().stream()
        .map(finding ->
            Json.map(
                "kind",
                finding.kind.name().toLowerCase(Locale.ROOT),
                "copied",
                finding.kind.copied,
                "name",
                finding.subject(home),
                "what",
                finding.kind.label,
                "detail",
                finding.detail))
        .collect(toList());
  }

  /** Writes the source's own DDL for all that was not copied. */
  void writeLeftovers(Path file, Source source) {
    StringBuilder script = new StringBuilder("-- What the copy lacks, in the SQL of its source.\n");
    try (Snapshot snapshot = Snapshot.take(source, 1)) {
      for (Finding finding : sorted()) {
        if (!finding.kind.copied) {
          String ddl =
              finding.kind == Finding.Kind.UNSEEN || finding.kind == Finding.Kind.OTHER
                  ? ""
                  : snapshot.use(connection -> connection.catalog().definition(finding));
          script
              .append("\n-- ")
              .append(
                  oneLine(finding.kind.label + ": " + names(finding.kind, singletonList(finding))))
              .append('\n')
              .append(ddl.isEmpty() ? "" : ddl + "\n");
        }
      }
      Files.write(file, script.toString().getBytes(UTF_8));
    } catch (IOException e) {
      throw new WriterException("--leftovers could not write " + file, e);
    }
  }

  /** A name may hold a line break, which would end a comment or forge a line. */
  static String oneLine(String text) {
    return text.replaceAll("\\p{Cntrl}+ *", " ");
  }
}
