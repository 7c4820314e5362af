package matrixonewriter.testing;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the commands of a page of the manual. */
public final class Guide {
  private Guide() {}

  /** The page's code blocks in one language. */
  public static List<String> blocks(String page, String language) throws IOException {
    List<String> blocks = new ArrayList<>();
    Matcher block =
        Pattern.compile("(?s)```" + language + "\n(.*?)```").matcher(Folders.read(Paths.get(page)));
    while (block.find()) {
      blocks.add(block.group(1));
    }
    return blocks;
  }

  /** Runs a script with the packaged plugin at DATAX_HOME, and stops at the first failure. */
  public static Outcome run(String script, Path folder) throws IOException, InterruptedException {
    ProcessBuilder shell = new ProcessBuilder("bash", "-ec", script).directory(folder.toFile());
    shell.environment().put("DATAX_HOME", Installation.home().toString());
    Path java = Paths.get(Installation.command().command().get(0)).getParent();
    shell.environment().put("PATH", java + File.pathSeparator + System.getenv("PATH"));
    return Commands.run(shell);
  }
}
