package matrixonewriter.tools;

import static java.util.Arrays.asList;

import java.util.List;
import matrixonewriter.testing.RealDatax;

/** What the plugin is timed against. */
enum Peer {
  VENDOR("vendor's plugin", RealDatax.INSTALLED),
  MYSQLWRITER("mysqlwriter", "mysqlwriter"),
  /** The server reading a ready file from its own disk, in parallel, with no key check. */
  LIMIT("server's file load", ""),
  MYSQLDUMP("mysqldump", "", "mysqldump", "mysql"),
  MYDUMPER("mydumper", "", "mydumper", "myloader");

  final String label;

  /** The DataX plugin's name, or empty. */
  final String plugin;

  /** What a dump tool needs on PATH. */
  final List<String> programs;

  Peer(String label, String plugin, String... programs) {
    this.programs = asList(programs);
    this.label = label;
    this.plugin = plugin;
  }
}
