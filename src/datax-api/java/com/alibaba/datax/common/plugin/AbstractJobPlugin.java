package com.alibaba.datax.common.plugin;

public abstract class AbstractJobPlugin extends AbstractPlugin {}
