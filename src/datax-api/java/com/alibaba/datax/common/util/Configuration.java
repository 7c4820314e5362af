package com.alibaba.datax.common.util;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public class Configuration {
  private final Map<String, Object> values;

  private Configuration(Map<String, Object> values) {
    this.values = values;
  }

  public static Configuration from(Map<String, Object> values) {
    return new Configuration(values);
  }

  public Object getInternal() {
    return values;
  }

  /** Reads only an object of plain strings, such as a plugin.json. */
  public static Configuration from(File file) throws IOException {
    Map<String, Object> values = new HashMap<>();
    String text = new String(Files.readAllBytes(file.toPath()), UTF_8);
    for (Matcher member = Pattern.compile("\"(\\w+)\"\\s*:\\s*\"([^\"]*)\"").matcher(text);
        member.find(); ) {
      values.put(member.group(1), member.group(2));
    }
    return new Configuration(values);
  }

  public String getString(String key) {
    return (String) values.get(key);
  }

  public Object set(String key, Object value) {
    return values.put(key, value);
  }
}
