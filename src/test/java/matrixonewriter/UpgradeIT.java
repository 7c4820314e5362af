package matrixonewriter;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.alibaba.datax.common.spi.Writer;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipEntry;
import matrixonewriter.testing.Folders;
import matrixonewriter.testing.Json;
import matrixonewriter.testing.TestHost;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The plugin's folder when it is not as the zip alone would make it. */
class UpgradeIT {
  @Test
  void aJarOfTheFirstReleaseIsNamedForRemoval(@TempDir Path folder) throws Exception {
    Folders.unzipPlugin(folder);
    Path old = folder.resolve("matrixonewriter/matrixonewriter-0.1.0.jar");
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(old))) {
      jar.putNextEntry(new ZipEntry("matrixonewriter/datax/MatrixOneWriter.class"));
    }
    URL[] jars = {old.toUri().toURL(), old.resolveSibling("matrixonewriter.jar").toUri().toURL()};
    String entry =
        Json.MAPPER.readTree(old.resolveSibling("plugin.json").toFile()).get("class").asText();
    try (URLClassLoader loader = TestHost.pluginLoader(jars)) {
      Writer.Job job = (Writer.Job) loader.loadClass(entry + "$Job").getConstructor().newInstance();
      String message = assertThrows(IllegalStateException.class, job::init).getMessage();
      assertTrue(message.endsWith("Remove " + old), message);
    }
  }
}
