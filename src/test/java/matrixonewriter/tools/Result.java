package matrixonewriter.tools;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** The rounds of one load, and its line of the Markdown table. */
final class Result {
  static final String FEWER_ROWS =
      "† Timed on fewer rows, with the peer's start-up time taken off.";
  static final String FOOTNOTE =
      FEWER_ROWS
          + " \"failed\": the run failed, left other rows than it should, or was too short to time.";

  final String name;
  final String description;
  final List<Timing> ours = new ArrayList<>();
  final Map<Peer, List<Timing>> peers = new EnumMap<>(Peer.class);
  final Set<Peer> onFewerRows = EnumSet.noneOf(Peer.class);

  Result(String name, String description) {
    this.name = name;
    this.description = description;
  }

  void add(Peer peer, Timing timing) {
    peers.computeIfAbsent(peer, unused -> new ArrayList<>()).add(timing);
  }

  static String heading(Set<Peer> columns) {
    StringBuilder names = new StringBuilder("| Load | What | Rows | Rows/s |");
    StringBuilder rule = new StringBuilder("|---|---|--:|--:|");
    for (Peer peer : columns) {
      names.append(" x ").append(peer.label).append(" (its rows/s) |");
      rule.append("--:|");
    }
    return names + " Notes |\n" + rule + "---|";
  }

  String line(Set<Peer> columns) {
    Timing own = Timing.median(ours);
    StringJoiner line = new StringJoiner(" | ", "| ", " |").add("`" + name + "`").add(description);
    line.add(own.rows == 0 ? "" : whole(own.rows)).add(own.rows == 0 ? "failed" : rate(own));
    StringJoiner notes = new StringJoiner("; ");
    if (!own.note.isEmpty()) {
      notes.add(own.note);
    }
    for (Peer peer : columns) {
      Timing other = peers.containsKey(peer) ? Timing.median(peers.get(peer)) : null;
      if (other == null || other.rows == 0) {
        line.add(other == null ? "" : "failed");
      } else {
        line.add(
            String.format(Locale.ROOT, "%.2f (%s)", own.rate() / other.rate(), rate(other))
                + (onFewerRows.contains(peer) ? " †" : ""));
        if (!other.note.isEmpty()) {
          notes.add(peer.label + ": " + other.note);
        }
      }
    }
    return line.add(notes.toString()).toString();
  }

  /** Three digits, since rounds differ by more than that. */
  static String rate(Timing timing) {
    return whole(BigDecimal.valueOf(timing.rate()).round(new MathContext(3)).longValue());
  }

  private static String whole(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }
}
