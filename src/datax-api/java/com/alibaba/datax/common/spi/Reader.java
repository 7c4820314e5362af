package com.alibaba.datax.common.spi;

import com.alibaba.datax.common.plugin.AbstractJobPlugin;
import com.alibaba.datax.common.plugin.AbstractTaskPlugin;
import com.alibaba.datax.common.plugin.RecordSender;
import com.alibaba.datax.common.util.Configuration;
import java.util.List;

public abstract class Reader {
  public abstract static class Job extends AbstractJobPlugin {
    public abstract List<Configuration> split(int advice);
  }

  public abstract static class Task extends AbstractTaskPlugin {
    public abstract void startRead(RecordSender sender);
  }
}
