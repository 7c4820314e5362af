package com.alibaba.datax.common.element;

import java.math.BigInteger;

public class LongColumn extends Column {
  public LongColumn(BigInteger value) {
    super(value, Type.LONG, Long.BYTES);
  }
}
