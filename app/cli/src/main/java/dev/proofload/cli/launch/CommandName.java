package dev.proofload.cli.launch;

import java.util.Locale;
import java.util.Optional;

/**
 * The commands, in the order of the help. The launcher reads this list at every start, so it refers
 * to no command's class; {@code RootCommand} maps each name to one.
 */
public enum CommandName {
  RUN(Collector.BY_PLAN),
  TRY(Collector.THROUGHPUT),
  SWEEP(Collector.BY_PLAN),
  CAPACITY(Collector.SHORT_PAUSES),
  FIT(Collector.THROUGHPUT),
  SOAK(Collector.SHORT_PAUSES),
  COMPARE(Collector.THROUGHPUT),
  REFERENCE(Collector.THROUGHPUT),
  TREND(Collector.THROUGHPUT),
  UI(Collector.SHORT_PAUSES),
  REPORT(Collector.THROUGHPUT),
  NODE(Collector.THROUGHPUT),
  AGENT(Collector.SHORT_PAUSES),
  INIT(Collector.THROUGHPUT),
  SCHEMA(Collector.THROUGHPUT),
  COMPLETION(Collector.THROUGHPUT),
  IMPORT(Collector.THROUGHPUT),
  RECORD(Collector.SHORT_PAUSES),
  DEMO(Collector.SHORT_PAUSES);

  /** The garbage collector that a command's JVM starts with. */
  enum Collector {
    /** The command measures no load, so pauses do no harm. */
    THROUGHPUT,
    /** A pause would show in what the command measures or serves. */
    SHORT_PAUSES,
    /** The plan decides. The command relaunches itself if the launcher guessed wrong. */
    BY_PLAN
  }

  final Collector collector;

  CommandName(Collector collector) {
    this.collector = collector;
  }

  /** The command that a command-line argument names, if any. */
  public static Optional<CommandName> of(String argument) {
    for (CommandName command : values()) {
      if (command.argument().equals(argument)) {
        return Optional.of(command);
      }
    }
    return Optional.empty();
  }

  /** As the user types it. */
  public String argument() {
    return name().toLowerCase(Locale.ROOT);
  }
}
