package com.alibaba.datax.common.plugin;

import com.alibaba.datax.common.element.Record;

public abstract class TaskPluginCollector {
  public abstract void collectDirtyRecord(Record record, Throwable cause, String reason);

  public abstract void collectMessage(String key, String value);
}
