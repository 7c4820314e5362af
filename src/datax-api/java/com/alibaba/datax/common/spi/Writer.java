package com.alibaba.datax.common.spi;

import com.alibaba.datax.common.plugin.AbstractJobPlugin;
import com.alibaba.datax.common.plugin.AbstractTaskPlugin;
import com.alibaba.datax.common.plugin.RecordReceiver;
import com.alibaba.datax.common.util.Configuration;
import java.util.List;

public abstract class Writer {
  public abstract static class Job extends AbstractJobPlugin {
    public abstract List<Configuration> split(int tasks);
  }

  public abstract static class Task extends AbstractTaskPlugin {
    public abstract void startWrite(RecordReceiver source);
  }
}
