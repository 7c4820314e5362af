package com.alibaba.datax.common.element;

public class DoubleColumn extends Column {
  public DoubleColumn(String digits) {
    super(digits, Type.DOUBLE, Double.BYTES);
  }
}
