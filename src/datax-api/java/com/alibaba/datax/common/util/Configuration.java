package com.alibaba.datax.common.util;

import java.util.Map;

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
}
