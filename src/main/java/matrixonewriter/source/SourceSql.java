package matrixonewriter.source;

import java.util.List;
import matrixonewriter.schema.Column;
import org.jspecify.annotations.Nullable;

/** The expressions that differ between engines. They are for a session that has been pinned. */
public interface SourceSql {
  String quote(String name);

  /** Gives the column's whole value, in a spelling that a sink in UTC takes. */
  String value(Column column);

  /**
   * Gives the value as the server's own text, unless that would hide part of it. It is for
   * comparing, so it shares nothing with {@link #value}.
   */
  String compared(Column column);

  /** The condition that a value would come out changed, or null if none can. */
  @Nullable String unreadable(Column column);

  /** Gives a key column's value in the spelling that {@link #literal} takes. */
  String keyPart(Column column);

  String literal(Column column, byte[] value);

  /** The condition that a row sorts after these values of the key, or else that it does not. */
  String compareKey(List<Column> key, List<byte[]> values, boolean after);
}
