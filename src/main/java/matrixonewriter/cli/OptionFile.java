package matrixonewriter.cli;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.config.WriterException;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** A file with one option a line. The rest of a line is its value, so that needs no quotes. */
final class OptionFile {
  static final String OPTION = "--options";

  private static final Pattern LINE =
      Pattern.compile("(?:--)?([a-zA-Z][-\\w]*)\\s*[=:]?\\s*(.*?)(?:\\s+\\\\)?");

  private OptionFile() {}

  /** The arguments with each file's options first, so that the command line has the last word. */
  static String[] expand(CommandLine commands, String[] arguments) {
    CommandLine command =
        arguments.length == 0 ? null : commands.getSubcommands().get(arguments[0]);
    if (command == null || command.getCommandSpec().findOption(OPTION) == null) {
      return arguments;
    }
    List<String> first = new ArrayList<>(singletonList(arguments[0]));
    List<String> rest = new ArrayList<>();
    for (Iterator<String> given = asList(arguments).subList(1, arguments.length).iterator();
        given.hasNext(); ) {
      String argument = given.next();
      if (argument.startsWith(OPTION + "=") || (argument.equals(OPTION) && given.hasNext())) {
        command.setOverwrittenOptionsAllowed(true);
        read(
            Paths.get(
                argument.equals(OPTION) ? given.next() : argument.substring(OPTION.length() + 1)),
            commands,
            command.getCommandSpec(),
            first);
      } else {
        rest.add(argument);
      }
    }
    first.addAll(rest);
    return first.toArray(new String[0]);
  }

  private static void read(
      Path file, CommandLine commands, CommandSpec command, List<String> arguments) {
    List<String> lines;
    try {
      lines = Files.readAllLines(file);
    } catch (IOException e) {
      throw new WriterException(OPTION + " could not read " + file + " as UTF-8 text", e);
    }
    for (int index = 0; index < lines.size(); index++) {
      String line = lines.get(index).replace("\uFEFF", "").trim();
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      Matcher parts = LINE.matcher(line);
      String option =
          parts.matches()
              ? "--" + parts.group(1).toLowerCase(Locale.ROOT).replace('_', '-')
              : OPTION;
      if (option.equals(OPTION)
          || commands.getSubcommands().values().stream()
              .allMatch(any -> any.getCommandSpec().findOption(option) == null)) {
        throw new WriterException(
            file
                + ", line "
                + (index + 1)
                + ": "
                + (option.equals(OPTION) ? "this" : option)
                + " is no option; see --help");
      }
      // One file serves all commands, so an option of another is passed over.
      if (command.findOption(option) != null) {
        String value = parts.group(2).replaceFirst("^(['\"])((?:(?!\\1).)*)\\1$", "$2");
        arguments.add(value.isEmpty() ? option : option + "=" + value);
      }
    }
  }
}
