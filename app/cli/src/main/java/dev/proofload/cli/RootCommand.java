package dev.proofload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.Think;
import dev.proofload.cli.command.AgentCommand;
import dev.proofload.cli.command.CompletionCommand;
import dev.proofload.cli.command.InitCommand;
import dev.proofload.cli.command.NodeCommand;
import dev.proofload.cli.command.SchemaCommand;
import dev.proofload.cli.command.UiCommand;
import dev.proofload.cli.command.analyze.CompareCommand;
import dev.proofload.cli.command.analyze.FitCommand;
import dev.proofload.cli.command.analyze.ReferenceCommand;
import dev.proofload.cli.command.analyze.ReportCommand;
import dev.proofload.cli.command.analyze.TrendCommand;
import dev.proofload.cli.command.demo.DemoCommand;
import dev.proofload.cli.command.imports.ImportCommand;
import dev.proofload.cli.command.imports.RecordCommand;
import dev.proofload.cli.command.load.CapacityCommand;
import dev.proofload.cli.command.load.RunCommand;
import dev.proofload.cli.command.load.SoakCommand;
import dev.proofload.cli.command.load.SweepCommand;
import dev.proofload.cli.command.load.TryCommand;
import dev.proofload.cli.launch.CommandName;
import dev.proofload.cli.options.RepeatedFlags;
import dev.proofload.cli.process.ExitCode;
import dev.proofload.cli.process.Interrupts;
import dev.proofload.cli.runner.CliRunner;
import dev.proofload.cli.terminal.Terminal;
import dev.proofload.runfolder.RunInfo;
import dev.proofload.text.Durations;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Parses and runs a command. It owns no process state, so tests can run it in their JVM. */
@Command(
    name = "proofload",
    description = "Load, stress and soak testing that gives a verdict.",
    synopsisSubcommandLabel = "COMMAND",
    commandListHeading = "%nCommands:%n",
    footerHeading = "%nExamples:%n",
    footer = {
      "  proofload demo",
      "  proofload run http://localhost:8080/ --rate 200 --require 'p99 < 100ms'",
      "  proofload run --help",
      "",
      "Exit status: 0 pass, 1 fail, 2 bad input, 3 invalid, 130 interrupted."
    })
public final class RootCommand {
  public final Terminal console;
  public final Interrupts interrupts;
  public final CliRunner runner;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Shows the version.")
  boolean version;

  RootCommand(Terminal console, Interrupts interrupts) {
    this(new CliRunner(console, interrupts, Path.of(""), List.of()));
  }

  public RootCommand(CliRunner runner) {
    this.console = runner.console();
    this.interrupts = runner.interrupts();
    this.runner = runner;
  }

  int execute(String... args) {
    return execute(new CliErrorHandler(console, message -> {}), args);
  }

  /**
   * Runs a command for the web console, and throws its error message so that the page can show it.
   */
  public void executeOrThrow(String... args) {
    List<String> messages = new ArrayList<>();
    execute(new CliErrorHandler(console, messages::add), args);
    if (!messages.isEmpty()) {
      throw new BadInput(messages.getFirst());
    }
  }

  /**
   * Builds the parser. Reading a command's annotations is slow, so only the named command is added.
   * If the arguments name none, all are.
   */
  public CommandLine parser(String... args) {
    Optional<CommandName> named = args.length == 0 ? Optional.empty() : CommandName.of(args[0]);
    // The parser warns of a lone quote in NAME=VALUE by printing the value, which may be a secret.
    CommandLine.tracer().setLevel(CommandLine.TraceLevel.OFF);
    CommandLine line = new CommandLine(this);
    for (CommandName command : named.map(List::of).orElse(List.of(CommandName.values()))) {
      line.addSubcommand(command.argument(), classOf(command));
    }
    return line.registerConverter(Duration.class, Durations::parse)
        .registerConverter(Think.class, Think::parse)
        .setExpandAtFiles(false) // As for curl, @file is a body.
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true);
  }

  private static Class<?> classOf(CommandName command) {
    return switch (command) {
      case RUN -> RunCommand.class;
      case TRY -> TryCommand.class;
      case SWEEP -> SweepCommand.class;
      case CAPACITY -> CapacityCommand.class;
      case FIT -> FitCommand.class;
      case SOAK -> SoakCommand.class;
      case COMPARE -> CompareCommand.class;
      case REFERENCE -> ReferenceCommand.class;
      case TREND -> TrendCommand.class;
      case UI -> UiCommand.class;
      case REPORT -> ReportCommand.class;
      case NODE -> NodeCommand.class;
      case AGENT -> AgentCommand.class;
      case INIT -> InitCommand.class;
      case SCHEMA -> SchemaCommand.class;
      case COMPLETION -> CompletionCommand.class;
      case IMPORT -> ImportCommand.class;
      case RECORD -> RecordCommand.class;
      case DEMO -> DemoCommand.class;
    };
  }

  private int execute(CliErrorHandler errorHandler, String... args) {
    CommandLine line =
        parser(args)
            .setUsageHelpWidth(Math.clamp(console.outScreen().columns().getAsInt(), 60, 100))
            .setUsageHelpLongOptionsMaxWidth(28)
            .setOut(new PrintWriter(console.out(), true, UTF_8))
            .setErr(new PrintWriter(console.err(), true, UTF_8))
            .setColorScheme(
                CommandLine.Help.defaultColorScheme(
                    console.outScreen().color() ? Ansi.ON : Ansi.OFF))
            .setParameterExceptionHandler(errorHandler)
            .setExecutionExceptionHandler(errorHandler);
    line.getCommandSpec().version("proofload " + RunInfo.version());
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    try {
      String[] given = args.length == 0 ? new String[] {"--help"} : args;
      int status = line.execute(RepeatedFlags.keepLast(line.getCommandSpec(), given));
      Optional<String> lost = console.outputError();
      lost.ifPresent(why -> console.printError("Cannot write to standard output: " + why + "."));
      return lost.isPresent() ? ExitCode.afterWriteFailure(status) : status;
    } finally {
      Thread.currentThread().setContextClassLoader(loader);
    }
  }
}
