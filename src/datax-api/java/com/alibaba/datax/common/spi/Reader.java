package com.alibaba.datax.common.spi;

import com.alibaba.datax.common.plugin.AbstractTaskPlugin;
import com.alibaba.datax.common.plugin.RecordSender;

public abstract class Reader {
  public abstract static class Task extends AbstractTaskPlugin {
    public abstract void startRead(RecordSender sender);
  }
}
