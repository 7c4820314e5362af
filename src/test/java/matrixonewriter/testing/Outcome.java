package matrixonewriter.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;

/** How a job or a command ended. */
public final class Outcome {
  /** A dirty record. */
  public static final class Dirty {
    public final List<Object> values;
    public final String reason;

    Dirty(List<Object> values, String reason) {
      this.values = values;
      this.reason = reason;
    }

    @Override
    public String toString() {
      return reason;
    }
  }

  /** Null on success. */
  public final String error;

  public final String log;
  public final List<Dirty> dirty;

  Outcome(String error, String log, List<Dirty> dirty) {
    this.error = error;
    this.log = log;
    this.dirty = dirty;
  }

  public boolean ok() {
    return error == null;
  }

  public Outcome assertOk(int dirtyRecords) {
    assertTrue(ok(), this::toString);
    assertEquals(dirtyRecords, dirty.size(), this::toString);
    return this;
  }

  public Outcome assertFails(String named) {
    assertTrue(
        !ok() && error.contains(named), () -> "expected a failure naming '" + named + "': " + this);
    return this;
  }

  /** The length of a command's output, without its list of what differs. */
  public long linesBesideDifferences() {
    return log.lines().filter(line -> !line.matches("(Not copied|Differs): .*")).count();
  }

  public Outcome assertLogs(String text) {
    assertTrue(log.contains(text), () -> "expected '" + text + "' in " + this);
    return this;
  }

  @Override
  public String toString() {
    return "error: "
        + error
        + "\ndirty: "
        + dirty.subList(0, Math.min(dirty.size(), 5))
        + "\n"
        + log.substring(Math.max(0, log.length() - 3000));
  }
}
