package com.alibaba.datax.common.plugin;

import com.alibaba.datax.common.element.Record;

public interface RecordReceiver {
  Record getFromReader();

  void shutdown();
}
