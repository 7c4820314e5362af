package matrixonewriter.config;

import static java.util.Collections.singletonList;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes passwords out of text that others wrote, such as a driver's or a server's message. */
public final class Secrets {
  private final List<String> values;

  public Secrets(List<String> values) {
    this.values = new ArrayList<>(values);
    this.values.removeIf(String::isEmpty);
    this.values.sort(Comparator.comparingInt(String::length).reversed());
  }

  /** Hides one password. */
  public static Secrets of(@Nullable String password) {
    return new Secrets(singletonList(Objects.toString(password, "")));
  }

  public String hide(String text) {
    String hidden = text;
    for (String value : values) {
      // Whole words only: masking "111" inside row number 41112 would give the password away.
      hidden =
          hidden.replaceAll("(?<![A-Za-z0-9])" + Pattern.quote(value) + "(?![A-Za-z0-9])", "***");
    }
    return hidden;
  }

  public String describe(Throwable failure) {
    return hide(WriterException.describe(failure));
  }

  /** A copy that is safe to throw at DataX, which prints every cause with its stack. */
  public WriterException clean(Throwable failure) {
    WriterException copy = new WriterException(describe(failure));
    copy.setStackTrace(failure.getStackTrace());
    if (failure.getCause() != null) {
      copy.initCause(clean(failure.getCause()));
    }
    for (Throwable suppressed : failure.getSuppressed()) {
      copy.addSuppressed(clean(suppressed));
    }
    return copy;
  }
}
