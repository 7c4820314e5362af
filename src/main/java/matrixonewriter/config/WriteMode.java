package matrixonewriter.config;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What happens to a row whose primary or unique key is taken. */
public enum WriteMode {
  INSERT,
  INSERT_IGNORE,
  UPDATE,
  REPLACE;

  private static final Pattern INSERT_OR_REPLACE =
      Pattern.compile(
          "(insert|replace)(?: (?:low_priority|high_priority|delayed))?( ignore)?(?: into)?");

  /**
   * Takes mysqlwriter's spellings too: it pastes the words into SQL, and reads no further than
   * "update".
   */
  static WriteMode parse(String given) {
    String words = given.trim().toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
    if (words.startsWith("update")) {
      return UPDATE;
    }
    Matcher verb = INSERT_OR_REPLACE.matcher(words);
    if (!verb.matches()) {
      throw new WriterException(
          "writeMode is '" + given + "'; use insert, insert ignore, update or replace");
    }
    if (verb.group(1).equals("replace")) {
      return REPLACE;
    }
    return verb.group(2) == null ? INSERT : INSERT_IGNORE;
  }

  boolean overwrites() {
    return this == UPDATE || this == REPLACE;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
