package com.alibaba.datax.common.element;

public class BoolColumn extends Column {
  public BoolColumn(Boolean value) {
    super(value, Type.BOOL, 1);
  }
}
