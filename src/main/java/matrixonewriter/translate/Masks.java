package matrixonewriter.translate;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps users' strings and names away from the parser, which knows only some ways of quoting them.
 * They come back only through the target's own quoting, so they stay text.
 */
public final class Masks {
  private static final String TYPE = "type_";

  private final List<String> values = new ArrayList<>();

  /** Replaces each match by what the function gives for it. */
  public static String replace(Pattern pattern, String sql, Function<Matcher, String> replacement) {
    StringBuffer masked = new StringBuffer();
    Matcher token = pattern.matcher(sql);
    while (token.find()) {
      token.appendReplacement(masked, Matcher.quoteReplacement(replacement.apply(token)));
    }
    return token.appendTail(masked).toString();
  }

  public String string(String value) {
    return "'" + add(value) + "'";
  }

  public String name(String value) {
    return "\"" + add(value) + "\"";
  }

  public String type(String declared) {
    return TYPE + add(declared);
  }

  private int add(String value) {
    values.add(value);
    return values.size() - 1;
  }

  static boolean isName(String token) {
    return token.startsWith("\"");
  }

  /** What a token stands for. One that is no mask stands for itself. */
  String value(String token) {
    return token.matches("'\\d+'|\"\\d+\"|" + TYPE + "\\d+")
        ? values.get(Integer.parseInt(token.replaceAll("\\D", "")))
        : token;
  }
}
