package matrixonewriter;

import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import matrixonewriter.testing.Commands;
import matrixonewriter.testing.Folders;
import matrixonewriter.testing.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The zip that users unpack. */
class PackagingIT {
  @Test
  void holdsOneFolderWithOnlyWhatItNeeds() throws IOException {
    List<String> files = new ArrayList<>();
    try (ZipFile zip = new ZipFile(Folders.PLUGIN_ZIP.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (!entry.isDirectory()) {
          files.add(entry.getName().replaceAll("-[\\d.]+jar", ""));
        }
        if (entry.getName().matches("matrixonewriter/matrixonewriter.*jar")) {
          checkClasses(new ZipInputStream(zip.getInputStream(entry)));
        }
      }
    }
    assertEquals(
        Stream.of(
                "LICENSE",
                "NOTICE",
                "libs/jackson-core",
                "libs/jsqlparser",
                "libs/jts-core",
                "libs/mysql-binlog-connector-java",
                "libs/mysql-connector-j",
                "libs/picocli",
                "libs/postgresql",
                "libs/slf4j-api",
                "libs/slf4j-simple",
                "libs/univocity-parsers",
                "matrixonewriter.jar",
                "plugin.json",
                "plugin_job_template.json")
            .map(name -> "matrixonewriter/" + name)
            .collect(toList()),
        files.stream().sorted().collect(toList()));
  }

  private static void checkClasses(ZipInputStream jar) throws IOException {
    for (ZipEntry entry = jar.getNextEntry(); entry != null; entry = jar.getNextEntry()) {
      if (entry.getName().endsWith(".class")) {
        assertTrue(entry.getName().startsWith("matrixonewriter/"), entry.getName());
        assertEquals(52, (short) new DataInputStream(jar).readLong(), "Java 8 bytecode");
      }
    }
  }

  @Test
  void theCommandsStartWithoutDatax(@TempDir Path folder) throws Exception {
    Folders.unzipPlugin(folder);
    String jar = folder.resolve("matrixonewriter/matrixonewriter.jar").toString();
    ProcessBuilder run =
        new ProcessBuilder(
            System.getProperty("java.home") + "/bin/java",
            "-jar",
            jar,
            "verify",
            "--from",
            "jdbc:postgresql://127.0.0.1/shop",
            "--from-user",
            "u",
            "--to",
            "jdbc:mysql://127.0.0.1:1/shop",
            "--to-user",
            "u");
    Outcome outcome = Commands.run(run).assertFails("2");
    assertTrue(outcome.log.matches("error: Connecting to jdbc:mysql.*\\R"), outcome::toString);
  }
}
