package matrixonewriter.migration;

import java.io.PrintStream;
import matrixonewriter.server.Sql;

/** The command's output. On a terminal, a bar stays below the lines. */
public final class Display {
  private static final int BAR_WIDTH = 24;

  private final PrintStream out;
  private final boolean terminal;
  private int shownLength;

  public Display(PrintStream out, boolean terminal) {
    this.out = out;
    this.terminal = terminal;
  }

  long refreshMillis() {
    return terminal ? 250 : 5000;
  }

  synchronized void say(String line) {
    clear();
    out.println(line);
  }

  /** {@code done} is the part of the work that is behind, from 0 to 1. */
  synchronized void progress(double done, String text) {
    String line = (int) (100 * done) + "%, " + text;
    if (terminal) {
      int filled = (int) (done * BAR_WIDTH);
      clear();
      line =
          "[" + Sql.repeat("#", filled, "") + Sql.repeat(".", BAR_WIDTH - filled, "") + "] " + line;
      out.print(line);
      out.flush();
      shownLength = line.length();
    } else {
      out.println("Progress: " + line);
    }
  }

  private void clear() {
    if (shownLength > 0) {
      out.print("\r" + Sql.repeat(" ", shownLength, "") + "\r");
      shownLength = 0;
    }
  }
}
