package dev.proofload.cli.command.demo;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.analysis.compare.Comparison;
import dev.proofload.analysis.compare.ComparisonCriteria;
import dev.proofload.analysis.compare.RunRepository;
import dev.proofload.cli.options.ComparisonOptions;
import dev.proofload.cli.process.ExitCode;
import dev.proofload.cli.runner.ComparisonOutput;
import dev.proofload.cli.terminal.SummaryPrinter;
import dev.proofload.demo.Dialer;
import dev.proofload.demo.OperatorScenario;
import dev.proofload.probes.Probes;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "dialer",
    description = "Two releases of a predictive dialer, one with a slow method, compared.",
    footer = {
      "  proofload demo dialer",
      "  proofload demo dialer --release 1.1 --duration 10s --repeat 1",
      "",
      "The second release is slower, so the exit status is 1."
    })
final class DialerDemo extends DemoSubcommand {
  @Option(names = "--release", paramLabel = "NAME", description = "Runs or serves only 1.0 or 1.1.")
  @Nullable String release;

  @ArgGroup(validate = false, heading = "%nComparing:%n", order = 4)
  ComparisonOptions comparisonOptions = new ComparisonOptions();

  @Override
  int serveOn(int port) throws InterruptedException {
    if (!serve && release == null) {
      return compareReleases(port, comparisonOptions.criteria());
    } else if (comparisonOptions.isGiven()) {
      throw new BadInput("--tolerance, --floor and --ratio need both releases. Leave them out.");
    }
    String name = Objects.requireNonNullElse(release, Dialer.RELEASES.getFirst());
    try (Dialer dialer = Dialer.start(port, name)) {
      return serve
          ? serveUntilInterrupted("dialer", dialer.url() + " (--probe " + dialer.agent() + ")")
          : runner().run(plan(dialer, name), output);
    }
  }

  private int compareReleases(int port, ComparisonCriteria criteria) {
    Path folder = output.folderOfRuns();
    for (String name : Dialer.RELEASES) {
      try (Dialer dialer = Dialer.start(port, name)) {
        runner().run(plan(dialer, name), output.into(folder.resolve(name)));
        if (interrupts().interrupted()) {
          return ExitCode.INTERRUPTED;
        }
      }
    }
    List<Path> runs = Dialer.RELEASES.stream().map(folder::resolve).toList();
    Comparison comparison =
        Comparison.of(
            RunRepository.release(runs.getFirst()),
            RunRepository.release(runs.getLast()),
            criteria);
    ComparisonOutput comparisonOutput = ComparisonOutput.of(comparison);
    comparisonOutput.show(console());
    new SummaryPrinter(console()).reportPath(comparisonOutput.write(folder));
    if (output.json()) {
      console().printJson(comparison);
    }
    return ExitCode.of(comparison.verdict());
  }

  private Plan plan(Dialer dialer, String name) {
    Plan plan =
        OperatorScenario.plan(dialer.url())
            .describedAs("Demo dialer " + name, "")
            .label(RunRepository.RELEASE_LABEL, name)
            .probe(Probes.of(dialer.agent()));
    return ruleOptions.applyTo(load.applyTo(plan));
  }
}
