package com.alibaba.datax.common.plugin;

public abstract class AbstractTaskPlugin extends AbstractPlugin {
  private TaskPluginCollector collector;

  public TaskPluginCollector getTaskPluginCollector() {
    return collector;
  }

  public void setTaskPluginCollector(TaskPluginCollector collector) {
    this.collector = collector;
  }
}
