package matrixonewriter.config;

/** How rows travel to the server. It changes speed and nothing else. */
public enum LoadMethod {
  AUTO,
  LOAD,
  INSERT
}
