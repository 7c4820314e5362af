package matrixonewriter.source;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import matrixonewriter.translate.Masks;

/** A name in an option, in which * stands for any text and ? for one character. */
public final class NamePattern {
  private static final Pattern PIECE = Pattern.compile("[^*?]+|[*?]");

  private NamePattern() {}

  /** In any letter case. */
  public static boolean matches(String pattern, String name) {
    String regex =
        Masks.replace(
            PIECE,
            pattern,
            piece ->
                piece.group().equals("*")
                    ? ".*"
                    : piece.group().equals("?") ? "." : Pattern.quote(piece.group()));
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL)
        .matcher(name)
        .matches();
  }

  /** A pattern that is one of the names stands for that one alone. */
  public static List<String> select(String pattern, Collection<String> names) {
    return names.contains(pattern)
        ? singletonList(pattern)
        : names.stream().filter(name -> matches(pattern, name)).collect(toList());
  }
}
