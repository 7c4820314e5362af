package com.alibaba.datax.common.plugin;

import com.alibaba.datax.common.util.Configuration;

public abstract class AbstractPlugin {
  private Configuration parameters;
  private Configuration peerParameters;
  private String peerName;

  public Configuration getPeerPluginJobConf() {
    return peerParameters;
  }

  public void setPeerPluginJobConf(Configuration peerParameters) {
    this.peerParameters = peerParameters;
  }

  public String getPeerPluginName() {
    return peerName;
  }

  public void setPeerPluginName(String peerName) {
    this.peerName = peerName;
  }

  public Configuration getPluginJobConf() {
    return parameters;
  }

  public void setPluginJobConf(Configuration parameters) {
    this.parameters = parameters;
  }

  public abstract void init();

  public void preCheck() {}

  public void prepare() {}

  public void post() {}

  public abstract void destroy();
}
