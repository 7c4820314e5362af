package matrixonewriter.tools;

import static java.util.Arrays.asList;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The README's bar chart. It has no background and only middle tones, so that it reads on a light
 * page and on a dark one. Each bar is labelled, so colour carries nothing by itself.
 */
final class Chart {
  static final List<String> LOADS = asList("keyed", "indexed", "upsert", "far", "json");

  private static final String INK = "#768390";
  private static final String OUR_COLOUR = "#2f81f7";
  private static final int WIDTH = 720;
  private static final int BARS_LEFT = 130;
  private static final int LONGEST_BAR = 500;
  private static final int LINE = 20;

  private final StringBuilder shapes = new StringBuilder();
  private final double fastest;
  private int y;

  private Chart(List<Result> results) {
    fastest =
        results.stream()
            .flatMap(result ->
                Stream.concat(
                    Stream.of(result.ours),
                    result.peers.entrySet().stream()
                        .filter(peer -> !peer.getKey().plugin.isEmpty())
                        .map(Map.Entry::getValue)))
            .mapToDouble(runs -> Timing.median(runs).rate())
            .max()
            .orElse(1);
  }

  static String draw(String title, List<Result> results) {
    Chart chart = new Chart(results);
    chart.heading(title, 15);
    for (Result result : results) {
      chart.y += LINE / 2;
      chart.heading(result.description.replace("`", ""), 13);
      chart.bar(JobTrial.OURS, Timing.median(result.ours), OUR_COLOUR);
      result.peers.forEach((peer, runs) -> {
        if (!peer.plugin.isEmpty()) {
          chart.bar(
              peer.label + (result.onFewerRows.contains(peer) ? " †" : ""),
              Timing.median(runs),
              INK);
        }
      });
    }
    if (results.stream().anyMatch(result -> !result.onFewerRows.isEmpty())) {
      chart.y += LINE * 3 / 2;
      chart.shapes.append(format("<text y=\"%d\">%s</text>\n", chart.y, Result.FEWER_ROWS));
    }
    return format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" viewBox=\"0 0 %1$d %d\" role=\"img\""
            + " font-family=\"sans-serif\" font-size=\"13\" fill=\"%s\">\n<title>%s</title>\n%s</svg>\n",
        WIDTH, chart.y + LINE / 2, INK, escape(title), chart.shapes);
  }

  private void heading(String text, int size) {
    y += LINE;
    shapes.append(
        format(
            "<text y=\"%d\" font-size=\"%d\" font-weight=\"bold\">%s</text>\n",
            y, size, escape(text)));
  }

  private void bar(String label, Timing timing, String colour) {
    y += LINE;
    long length = Math.round(LONGEST_BAR * timing.rate() / fastest);
    shapes.append(
        format(
            "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>"
                + "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"14\" rx=\"2\" fill=\"%s\"/>"
                + "<text x=\"%d\" y=\"%2$d\">%s</text>\n",
            BARS_LEFT - 8,
            y,
            label,
            BARS_LEFT,
            y - 12,
            length,
            colour,
            BARS_LEFT + length + 6,
            timing.rows == 0 ? "failed" : Result.rate(timing)));
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;");
  }

  private static String format(String template, Object... values) {
    return String.format(Locale.ROOT, template, values);
  }
}
