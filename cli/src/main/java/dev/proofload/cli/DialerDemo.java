package dev.proofload.cli;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.analysis.compare.Comparison;
import dev.proofload.analysis.compare.Criteria;
import dev.proofload.analysis.compare.Shelf;
import dev.proofload.cli.options.CriteriaOptions;
import dev.proofload.cli.terminal.Summary;
import dev.proofload.demo.Dialer;
import dev.proofload.demo.Operator;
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
final class DialerDemo extends Demo {
  @Option(names = "--release", paramLabel = "NAME", description = "Runs or serves only 1.0 or 1.1.")
  @Nullable String release;

  @ArgGroup(validate = false, heading = "%nComparing:%n", order = 4)
  CriteriaOptions comparing = new CriteriaOptions();

  @Override
  int serveOn(int port) throws InterruptedException {
    if (!serve && release == null) {
      return compareReleases(port, comparing.criteria());
    } else if (comparing.isGiven()) {
      throw new BadInput("--tolerance, --floor and --ratio need both releases. Leave them out.");
    }
    String name = Objects.requireNonNullElse(release, Dialer.RELEASES.getFirst());
    try (Dialer dialer = Dialer.start(port, name)) {
      return serve
          ? await("dialer", dialer.url() + " (--probe " + dialer.agent() + ")")
          : runner().run(plan(dialer, name), output);
    }
  }

  private int compareReleases(int port, Criteria criteria) {
    Path folder = output.folderOfRuns();
    for (String name : Dialer.RELEASES) {
      try (Dialer dialer = Dialer.start(port, name)) {
        runner().run(plan(dialer, name), output.into(folder.resolve(name)));
        if (interrupts().happened()) {
          return Exit.INTERRUPTED;
        }
      }
    }
    List<Path> runs = Dialer.RELEASES.stream().map(folder::resolve).toList();
    Comparison comparison =
        Comparison.of(Shelf.release(runs.getFirst()), Shelf.release(runs.getLast()), criteria);
    Dossier dossier = Dossier.of(comparison);
    dossier.show(console());
    new Summary(console()).report(dossier.keep(folder));
    if (output.json()) {
      console().json(comparison);
    }
    return Exit.of(comparison.verdict());
  }

  private Plan plan(Dialer dialer, String name) {
    Plan plan =
        Operator.plan(dialer.url())
            .describedAs("Demo dialer " + name, "")
            .label(Shelf.RELEASE, name)
            .probe(Probes.of(dialer.agent()));
    return judging.applyTo(load.applyTo(plan));
  }
}
