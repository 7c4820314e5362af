package matrixonewriter;

import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import matrixonewriter.testing.Commands;
import matrixonewriter.testing.Folders;
import matrixonewriter.testing.Installation;
import org.junit.jupiter.api.Test;

/** The zip that users unpack. */
class PackagingIT {
  @Test
  void holdsOneFolderWithOnlyWhatDataxLacks() throws IOException {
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
                "libs/jts-core",
                "libs/mysql-connector-j",
                "libs/picocli",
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
  void theCommandsStartBesideDataxsGroovy() throws Exception {
    assertTrue(Files.exists(Installation.home().resolve("lib/groovy-all-2.1.9.jar")));
    ProcessBuilder help = Installation.command("--help");
    help.command().set(0, System.getProperty("java.home") + "/bin/java");
    Commands.run(help).assertOk(0).assertLogs("migrate");
  }
}
