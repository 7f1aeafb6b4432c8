package dev.proofload.soak;

import dev.proofload.Failure;
import dev.proofload.Scenario;
import dev.proofload.Secrets;
import dev.proofload.User;
import dev.proofload.analysis.soak.Fact;
import dev.proofload.probes.ProcessGauges;
import dev.proofload.secrets.Redaction;
import dev.proofload.spi.ProbeReading;
import dev.proofload.spi.ProtocolContext;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The scenario of a command module during one {@link ModuleRun}. Each pass runs the command to its
 * end.
 */
final class CommandScenario implements Scenario {
  private static final int ENDED_BY_SIGTERM = 128 + 15;

  private final SoakModule.Command command;
  private final ModuleRun moduleRun;
  private final ProcessTree tree = new ProcessTree();
  private final ProcessGauges gauges = new ProcessGauges();
  private final AtomicBoolean alarmed = new AtomicBoolean();
  private volatile CommandOutput output = new CommandOutput(text -> text);
  private volatile @Nullable CommandOutput failedOutput;
  private volatile long pid;
  private volatile boolean stopRequested;
  private long lastPassNanos;

  CommandScenario(SoakModule.Command command, ModuleRun moduleRun) {
    this.command = command;
    this.moduleRun = moduleRun;
  }

  /**
   * Finds the program. A bare name is looked up on the PATH first; any name is looked up in the
   * command's folder.
   */
  static Optional<Path> program(SoakModule.Command command) {
    return find(command.words().getFirst(), command.folder());
  }

  static Optional<Path> find(String name, Path folder) {
    String path = name.contains("/") ? "" : Objects.toString(System.getenv("PATH"), "");
    return Stream.concat(
            Stream.of(path.split(File.pathSeparator, -1)).filter(s -> !s.isEmpty()).map(Path::of),
            Stream.of(folder))
        .map(place -> place.resolve(name).toAbsolutePath())
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  @Override
  public void start(User user) {
    ProtocolContext.of(user).addSecrets(secrets(user));
  }

  private Secrets secrets(User user) {
    return sink -> {
      user.settings().forEach(sink);
      command.secrets().forEach(sink);
    };
  }

  @Override
  public void run(User user) throws IOException, InterruptedException {
    long began = System.nanoTime();
    CommandOutput printed = new CommandOutput(text -> Redaction.ofAll(text, secrets(user)));
    output = printed;
    Process process = tree.start(builder(user));
    pid = process.pid();
    Thread reader = printed.drain(process.getInputStream());
    stopRequested = false;
    while (!process.waitFor(20, TimeUnit.MILLISECONDS)) {
      if (!stopRequested
          && moduleRun.timeLeft() <= 0
          && (command.untilStopped() || moduleRun.cutShort())) {
        stopRequested = true;
        tree.terminate();
      }
    }
    tree.end();
    reader.join(1000);
    lastPassNanos = System.nanoTime() - began;
    user.count(Fact.warnings(moduleRun.name()), printed.warnings());
    ProtocolContext.of(user).trace(printed.text());
    int status = process.exitValue();
    if (status != 0 && !(stopRequested && status == ENDED_BY_SIGTERM)) {
      failedOutput = printed;
      throw new Failure("exit " + status, printed.lastLine());
    }
  }

  private ProcessBuilder builder(User user) {
    List<String> arguments = new ArrayList<>(command.words());
    program(command).ifPresent(path -> arguments.set(0, path.toString()));
    ProcessBuilder builder =
        new ProcessBuilder(arguments)
            .directory(command.folder().toAbsolutePath().toFile())
            .redirectErrorStream(true);
    long seconds =
        Math.clamp(Math.ceilDiv(moduleRun.timeLeft(), 1_000_000_000), 1, Integer.MAX_VALUE);
    builder.environment().put("PROOFLOAD_SECONDS", Long.toString(seconds));
    builder.environment().put("PROOFLOAD_MODULE", moduleRun.name());
    builder.environment().put("PROOFLOAD_SLOT", Integer.toString(user.id()));
    builder.environment().put("PROOFLOAD_SEED", "" + user.random().nextInt(Integer.MAX_VALUE));
    return builder;
  }

  /** How long the last pass took: another begins only if it can be expected to finish. */
  long lastPassNanos() {
    return lastPassNanos;
  }

  long pid() {
    return pid;
  }

  /** Only {@link SoakMonitor} calls this. */
  ProbeReading read() {
    ProbeReading reading = new ProbeReading();
    gauges.read(tree.members(), reading);
    return reading;
  }

  boolean firstAlarm() {
    return !alarmed.getAndSet(true);
  }

  HangDump stacks() {
    return new HangDump(
        stopRequested
            ? "it did not stop on SIGTERM"
            : "it did not end by itself (if it is meant to run until it is stopped, give it until_stopped)",
        Redaction.ofAll(HangDump.of(tree.members()), command.secrets())
            + "\nIts last output:\n"
            + output.text());
  }

  void suspend() {
    tree.suspend();
  }

  /**
   * Kills any remaining processes. Returns the output of the last failed pass, or else of the last
   * pass.
   */
  String finish() {
    tree.close();
    return Objects.requireNonNullElse(failedOutput, output).text();
  }
}
