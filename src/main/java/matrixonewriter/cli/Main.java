package matrixonewriter.cli;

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
      ReplayCommand.class,
      CommandLine.HelpCommand.class,
    })
public final class Main {
  /** The exit status of a command that could not do its work at all. */
  static final int FAILED_TO_RUN = 2;

  private Main() {}

  public static void main(String[] arguments) {
    // Otherwise picocli loads DataX's Groovy, which cannot be initialised from Java 17 on.
    System.setProperty("picocli.disable.closures", "true");
    System.exit(
        new CommandLine(new Main())
            .setExpandAtFiles(false)
            .setParameterExceptionHandler(
                (mistake, given) -> fail(mistake.getMessage() + "; see --help"))
            .setExecutionExceptionHandler(
                (failure, command, given) -> fail(WriterException.describe(failure)))
            .execute(arguments));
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
