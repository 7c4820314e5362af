package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.testing.Folders;
import org.junit.jupiter.api.Test;

/** Each package knows only those after it, and only one knows DataX. */
class PackagesTest {
  private static final List<String> ORDER =
      asList(
          "cli",
          "migration",
          "verify",
          "datax",
          "job",
          "reader",
          "ddl",
          "source",
          "translate",
          "commit",
          "write",
          "conflict",
          "send",
          "value",
          "server",
          "schema",
          "config");

  @Test
  void dependenciesRunOneWay() throws IOException {
    Path root = Paths.get("src", "main", "java", "matrixonewriter");
    Set<String> seen = new HashSet<>();
    for (Path file : Folders.below(root).stream().filter(Files::isRegularFile).collect(toList())) {
      String own = root.relativize(file).getName(0).toString();
      String source = Folders.read(file);
      seen.add(own);
      for (Matcher used = Pattern.compile("matrixonewriter\\.(\\w+)\\.[A-Z]").matcher(source);
          used.find(); ) {
        assertTrue(
            ORDER.indexOf(used.group(1)) >= ORDER.indexOf(own), file + " uses " + used.group(1));
      }
      assertTrue(own.equals("datax") || !source.contains("com.alibaba"), file + " uses DataX");
    }
    assertEquals(new HashSet<>(ORDER), seen);
  }
}
