package matrixonewriter.tools;

import matrixonewriter.testing.RealDatax;

/** What the plugin is timed against. */
enum Peer {
  VENDOR("vendor's plugin", RealDatax.INSTALLED),
  MYSQLWRITER("mysqlwriter", "mysqlwriter"),
  /** The server reading a ready file from its own disk, in parallel, with no key check. */
  LIMIT("server's file load", ""),
  DUMP("mysqldump", "");

  final String label;

  /** The DataX plugin's name, or empty. */
  final String plugin;

  Peer(String label, String plugin) {
    this.label = label;
    this.plugin = plugin;
  }
}
