package matrixonewriter.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Locale;
import matrixonewriter.config.WriterException;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The list of commands, and how any of them reports a mistake. */
@Command(
    name = "java -jar matrixonewriter.jar",
    description = "Moves a MySQL or PostgreSQL database into MatrixOne.",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    subcommands = {
      MigrateCommand.class,
      VerifyCommand.class,
      SyncCommand.class,
      FollowCommand.class,
      CutoverCommand.class,
      ReleaseCommand.class,
      UnsealCommand.class,
      ReplayCommand.class,
      CommandLine.HelpCommand.class,
    })
public final class Main {
  /** The exit status of a command that could not do its work at all. */
  static final int FAILED_TO_RUN = 2;

  private Main() {}

  public static void main(String[] arguments) throws IOException {
    // Names and DDL must come out the same on any machine.
    Locale.setDefault(Locale.ROOT);
    System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, "UTF-8"));
    System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, "UTF-8"));
    int status;
    try {
      CommandLine commands =
          new CommandLine(new Main())
              .setExpandAtFiles(false)
              .setParameterExceptionHandler(
                  (mistake, given) -> fail(mistake.getMessage() + "; see --help"))
              .setExecutionExceptionHandler(
                  (failure, command, given) -> fail(WriterException.describe(failure)));
      status = commands.execute(OptionFile.expand(commands, arguments));
    } catch (WriterException e) {
      status = fail(WriterException.describe(e));
    } catch (Error e) {
      // Java itself would end with status 1, which the commands give to work that was partly done.
      status = fail(e + (e instanceof OutOfMemoryError ? "; give java a larger -Xmx" : ""));
    }
    System.exit(status);
  }

  private static int fail(String message) {
    System.err.println("error: " + Endpoints.hidePasswords(message));
    return FAILED_TO_RUN;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"matrixonewriter " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
