package matrixonewriter.config;

/** What the one closing transaction does with the target's earlier rows. */
public enum Publish {
  APPEND,
  OVERWRITE
}
