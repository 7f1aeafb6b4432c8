package dev.proofload.accuracy;

import dev.proofload.accuracy.Study.Case;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs studies, and prints how often each answer was wrong. It runs in the project's root. */
@Command(name = "./dev accuracy", showDefaultValues = true, sortOptions = false)
public final class Accuracy implements Callable<Integer> {
  private static final List<Study> STUDIES =
      List.of(new VerdictStudy(), new CompareStudy(), new SoakStudy(), new CapacityStudy());

  /** A case that broke must not vanish from the counts. */
  private static final StudyOutcome NO_ANSWER = StudyOutcome.never("The command gives no answer");

  /** A JVM's start takes a core, so cases that run side by side begin apart. */
  private static final Duration START_GAP = Duration.ofSeconds(2);

  private enum Machine {
    QUIET,
    BUSY,
    BOTH
  }

  @Parameters(paramLabel = "STUDY", description = "docs/reference/accuracy.md lists them.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--machine", description = "quiet, busy or both.")
  private Machine machine = Machine.QUIET;

  @Option(names = "--times", description = "Runs each case so many times.")
  private int times = 1;

  @Option(names = "--seed", description = "Draws the sizes and moments of what is planted.")
  private long seed = 1;

  @Option(names = "--help", usageHelp = true, description = "Shows this.")
  boolean help;

  private final String command =
      Objects.requireNonNull(System.getenv("PROOFLOAD_COMMAND"), "accuracy/run sets it");

  public static void main(String[] args) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> ProcessHandle.current().children().forEach(StudyProcess::kill)));
    System.exit(
        new CommandLine(new Accuracy()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException, ExecutionException {
    List<String> known = STUDIES.stream().map(Study::name).toList();
    if (!known.containsAll(names) || times < 1) {
      System.err.printf("The studies are %s, and --times is at least 1.%n", known);
      return 2;
    }
    Path folder = Files.createTempDirectory(Path.of("target/accuracy"), "runs-");
    System.err.println("The runs are kept in " + folder);
    List<OutcomeRate> rows = new ArrayList<>();
    if (machine != Machine.BUSY) {
      rows.addAll(measure("quiet", folder));
    }
    if (machine != Machine.QUIET) {
      try (StudyProcess neighbour = StudyProcess.java(BusyNeighbour.class, String.valueOf(seed))) {
        rows.addAll(measure("busy", folder));
        if (!neighbour.process().isAlive()) {
          throw new IOException("The process that keeps the machine busy ended early.");
        }
      }
    }
    System.out.print(OutcomeRate.table(rows));
    return rows.stream().anyMatch(OutcomeRate::missesTarget) ? 1 : 0;
  }

  private List<OutcomeRate> measure(String state, Path folder)
      throws InterruptedException, ExecutionException {
    List<OutcomeRate> rows = new ArrayList<>();
    for (Study study : STUDIES) {
      if (names.isEmpty() || names.contains(study.name())) {
        List<Observation> seen = observe(study, folder.resolve(state).resolve(study.name()));
        OutcomeRate.of(study.name(), state, seen).stream()
            .filter(row -> !row.outcome().equals(NO_ANSWER) || row.count() > 0)
            .forEach(rows::add);
      }
    }
    return rows;
  }

  private List<Observation> observe(Study study, Path folder)
      throws InterruptedException, ExecutionException {
    SplittableRandom random = new SplittableRandom(seed);
    List<Future<List<Observation>>> started = new ArrayList<>();
    try (ExecutorService pool = Executors.newFixedThreadPool(study.concurrency())) {
      for (int round = 1; round <= times; round++) {
        for (Case studyCase : study.cases()) {
          String name = studyCase.name().toLowerCase(Locale.ROOT) + "-" + round;
          CaseRun caseRun = new CaseRun(command, folder.resolve(name), random.split());
          started.add(pool.submit(() -> run(studyCase, caseRun)));
          Thread.sleep(START_GAP);
        }
      }
    }
    List<Observation> observations = new ArrayList<>();
    for (Future<List<Observation>> each : started) {
      observations.addAll(each.get());
    }
    return observations;
  }

  private static List<Observation> run(Case studyCase, CaseRun caseRun)
      throws InterruptedException {
    try {
      Files.createDirectories(caseRun.folder());
      List<Observation> seen = new ArrayList<>(studyCase.body().run(caseRun));
      List<String> wrong =
          seen.stream().filter(Observation::happened).map(o -> o.outcome().description()).toList();
      System.err.println(
          caseRun.folder() + ": " + (wrong.isEmpty() ? "right" : String.join("; ", wrong)));
      seen.add(NO_ANSWER.observed(false));
      return seen;
    } catch (IOException | RuntimeException e) {
      System.err.println(caseRun.folder() + ": " + e);
      return List.of(NO_ANSWER.observed(true));
    }
  }
}
