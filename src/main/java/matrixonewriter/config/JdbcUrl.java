package matrixonewriter.config;

import java.io.IOException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A jdbcUrl taken apart. Its text form has hosts and database only, so it is safe to log. */
public final class JdbcUrl {
  private static final Pattern SHAPE =
      Pattern.compile(
          "(jdbc:mysql(?:\\+srv)?(?::loadbalance|:replication)?://)([^/?]*)(?:/([^?]*))?(?:\\?(.*))?",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern HOST = Pattern.compile("(?:\\([^)]*+\\)|[^,])++");
  private static final Pattern HOST_PASSWORD = Pattern.compile("(?i)password\\d*\\s*=([^,)]*)");
  private static final Pattern USER_INFO = Pattern.compile("([^:(]*)(?::(.*))?@([^@]*)");

  private final String scheme;
  private final List<String> hosts = new ArrayList<>();
  private final String path;
  private final Map<String, String> options = new LinkedHashMap<>();
  private final List<String> secrets = new ArrayList<>();

  public JdbcUrl(String written) {
    Matcher url = SHAPE.matcher(written.trim());
    // The text is left out of the message because it may hold a password.
    if (!url.matches()
        || (url.group(3) != null
            && url.group(3).contains("@")
            && url.group(2).matches(".*:\\d*[^\\d].*"))) {
      throw new WriterException("jdbcUrl must look like jdbc:mysql://host:6001/database");
    }
    scheme = url.group(1).toLowerCase(Locale.ROOT);
    path = url.group(3) == null ? "" : url.group(3);
    for (Matcher host = HOST.matcher(url.group(2)); host.find(); ) {
      addHost(host.group().trim());
    }
    if (hosts.isEmpty()) {
      hosts.add("localhost");
    }
    for (String option : (url.group(4) == null ? "" : url.group(4)).split("&", -1)) {
      String[] pair = option.split("=", 2);
      if (pair.length == 2) {
        addOption(pair[0].trim(), pair[1].trim());
      }
    }
  }

  private JdbcUrl(JdbcUrl original, String path) {
    this.path = path;
    scheme = original.scheme;
    hosts.addAll(original.hosts);
    options.putAll(original.options);
    secrets.addAll(original.secrets);
  }

  JdbcUrl withoutDatabase() {
    return new JdbcUrl(this, "");
  }

  private void addHost(String host) {
    Matcher login = USER_INFO.matcher(host);
    if (login.matches()) {
      addOption("user", login.group(1));
      addOption("password", login.group(2) == null ? "" : login.group(2));
    }
    for (Matcher password = HOST_PASSWORD.matcher(host); password.find(); ) {
      secrets.add(password.group(1).trim());
    }
    hosts.add(login.matches() ? login.group(3) : host);
  }

  private void addOption(String name, String encoded) {
    String value = decode(name, encoded);
    options.put(name, value);
    if (name.toLowerCase(Locale.ROOT).contains("password")) {
      secrets.add(encoded);
      secrets.add(value);
    }
  }

  private static String decode(String what, String encoded) {
    try {
      // A plus stays a plus: people write serverTimezone=GMT+8.
      return URLDecoder.decode(encoded.replace("+", "%2B"), "UTF-8");
    } catch (IOException | IllegalArgumentException e) {
      throw new WriterException("jdbcUrl has a stray % in its " + what + "; write %25 for it");
    }
  }

  public List<String> hosts() {
    return Collections.unmodifiableList(hosts);
  }

  /** The URL of one host, without options. */
  public String of(String host) {
    return (scheme.contains("+srv") ? scheme : "jdbc:mysql://") + host + "/" + path;
  }

  /** The URL of all hosts, without options, for the driver to interpret. */
  public String ofAllHosts() {
    return scheme + String.join(",", hosts) + "/" + path;
  }

  public @Nullable String database() {
    return path.isEmpty() ? null : decode("database name", path);
  }

  public Map<String, String> options() {
    return Collections.unmodifiableMap(options);
  }

  public boolean holdsPassword() {
    return secrets.stream().anyMatch(secret -> !secret.isEmpty());
  }

  List<String> secrets() {
    return secrets;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JdbcUrl
        && ofAllHosts().equals(((JdbcUrl) other).ofAllHosts())
        && options.equals(((JdbcUrl) other).options);
  }

  @Override
  public int hashCode() {
    return ofAllHosts().hashCode();
  }

  @Override
  public String toString() {
    return HOST_PASSWORD.matcher(ofAllHosts()).replaceAll("password=***");
  }
}
