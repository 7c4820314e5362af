package matrixonewriter.conflict;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import matrixonewriter.value.Binding;
import matrixonewriter.value.FieldBuffer;
import org.jspecify.annotations.Nullable;

/** The order of versionColumn's values, as they are encoded. NULL is the oldest. */
final class Versions {
  private Versions() {}

  static boolean isGreater(@Nullable String stored, @Nullable String given, Binding binding) {
    if (stored == null || given == null) {
      return stored != null;
    }
    if (stored.equals(given)) {
      return false;
    }
    if (binding == Binding.TEXT) {
      // Dates are encoded so that they sort as text does.
      return plain(stored).compareTo(plain(given)) > 0;
    }
    if (binding == Binding.NUMBER) {
      return new BigDecimal(plain(stored)).compareTo(new BigDecimal(given)) > 0;
    }
    return binding == Binding.FLOAT
        ? Float.parseFloat(stored) > Float.parseFloat(given)
        : Double.parseDouble(stored) > Double.parseDouble(given);
  }

  private static String plain(String encoded) {
    return encoded.charAt(0) == '"'
        ? new String(FieldBuffer.valueOf(encoded), ISO_8859_1)
        : encoded;
  }
}
