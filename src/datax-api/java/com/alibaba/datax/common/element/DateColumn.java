package com.alibaba.datax.common.element;

public class DateColumn extends Column {
  public enum DateType {
    DATE,
    TIME,
    DATETIME
  }

  private DateType part = DateType.DATETIME;

  public DateColumn(Long epochMillis) {
    super(epochMillis, Type.DATE, Long.BYTES);
  }

  public DateType getSubType() {
    return part;
  }

  public void setSubType(DateType part) {
    this.part = part;
  }
}
