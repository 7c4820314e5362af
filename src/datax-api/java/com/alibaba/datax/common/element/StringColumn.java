package com.alibaba.datax.common.element;

public class StringColumn extends Column {
  public StringColumn(String text) {
    super(text, Type.STRING, text == null ? 0 : text.length());
  }
}
