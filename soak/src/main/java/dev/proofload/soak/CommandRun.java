package dev.proofload.soak;

import dev.proofload.Failure;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.analysis.soak.Fact;
import dev.proofload.figures.Reading;
import dev.proofload.probes.Processes;
import dev.proofload.spi.Instruments;
import dev.proofload.spi.Secrets;
import dev.proofload.text.Redaction;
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

/** A command module during one stint. Each pass runs the command to its end. */
final class CommandRun implements Scenario {
  private static final int ENDED_BY_SIGTERM = 128 + 15;

  private final SoakModule.Command command;
  private final Stint stint;
  private final ProcessTree tree = new ProcessTree();
  private final Processes gauges = new Processes();
  private final AtomicBoolean alarmed = new AtomicBoolean();
  private volatile Output output = new Output(text -> text);
  private volatile @Nullable Output failedOutput;
  private volatile long pid;
  private volatile boolean asked;
  private long lastTook;

  CommandRun(SoakModule.Command command, Stint stint) {
    this.command = command;
    this.stint = stint;
  }

  /** The program: in the command's folder, or for a bare name on the PATH too. */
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
    Instruments.of(user).conceal(secrets(user));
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
    Output printed = new Output(text -> Redaction.ofAll(text, secrets(user)));
    output = printed;
    Process process = tree.start(builder(user));
    pid = process.pid();
    Thread reader = printed.drain(process.getInputStream());
    asked = false;
    while (!process.waitFor(20, TimeUnit.MILLISECONDS)) {
      if (!asked && stint.timeLeft() <= 0 && (command.untilStopped() || stint.cutShort())) {
        asked = true;
        tree.terminate();
      }
    }
    tree.end();
    reader.join(1000);
    lastTook = System.nanoTime() - began;
    user.count(Fact.warnings(stint.name()), printed.warnings());
    Instruments.of(user).trace(printed.text());
    int status = process.exitValue();
    if (status != 0 && !(asked && status == ENDED_BY_SIGTERM)) {
      failedOutput = printed;
      throw new Failure("exit " + status, printed.lastLine());
    }
  }

  private ProcessBuilder builder(User user) {
    List<String> words = new ArrayList<>(command.words());
    program(command).ifPresent(path -> words.set(0, path.toString()));
    ProcessBuilder builder =
        new ProcessBuilder(words)
            .directory(command.folder().toAbsolutePath().toFile())
            .redirectErrorStream(true);
    long seconds = Math.clamp(Math.ceilDiv(stint.timeLeft(), 1_000_000_000), 1, Integer.MAX_VALUE);
    builder.environment().put("PROOFLOAD_SECONDS", Long.toString(seconds));
    builder.environment().put("PROOFLOAD_MODULE", stint.name());
    builder.environment().put("PROOFLOAD_SLOT", Integer.toString(user.id()));
    builder.environment().put("PROOFLOAD_SEED", "" + user.random().nextInt(Integer.MAX_VALUE));
    return builder;
  }

  /** How long the last pass took: another begins only if it can be expected to finish. */
  long lastTook() {
    return lastTook;
  }

  long pid() {
    return pid;
  }

  /** Only the warden calls this. */
  Reading read() {
    Reading reading = new Reading();
    gauges.read(tree.members(), reading);
    return reading;
  }

  boolean firstAlarm() {
    return !alarmed.getAndSet(true);
  }

  Stacks stacks() {
    return new Stacks(
        asked
            ? "it did not stop on SIGTERM"
            : "it did not end by itself (if it is meant to run until it is stopped, give it until_stopped)",
        Redaction.ofAll(Stacks.of(tree.members()), command.secrets())
            + "\nIts last output:\n"
            + output.text());
  }

  void suspend() {
    tree.suspend();
  }

  /** Kills whatever is left, and gives the output that says the most. */
  String finish() {
    tree.close();
    return Objects.requireNonNullElse(failedOutput, output).text();
  }
}
