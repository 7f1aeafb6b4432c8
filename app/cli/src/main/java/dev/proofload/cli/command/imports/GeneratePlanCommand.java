package dev.proofload.cli.command.imports;

import dev.proofload.cli.command.Subcommand;
import dev.proofload.cli.process.ExitCode;
import dev.proofload.importers.draft.PlanGenerator;
import dev.proofload.importers.draft.RequestFilter;
import dev.proofload.importers.traffic.Recording;
import dev.proofload.text.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** A command that writes a plan from recorded or imported traffic. */
abstract class GeneratePlanCommand extends Subcommand {
  /** The options that choose among a browser's requests. */
  static final class FilterOptions {
    @Option(
        names = "--site",
        paramLabel = "HOST",
        description = "The host under test (default: the one that served the most pages).")
    String site = "";

    @Option(
        names = "--keep",
        paramLabel = "WHAT",
        split = ",",
        description = "Also keeps assets, cached, third-party, all, or a HOST[:PORT].")
    List<String> also = new ArrayList<>();

    RequestFilter filter() {
      return new RequestFilter(site, also);
    }
  }

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "The plan to write, which must not exist (default: plan.yaml).")
  Path out = Path.of("plan.yaml");

  final int write(Recording recording, RequestFilter filter, Path file) {
    try (recording) {
      PlanGenerator generator = new PlanGenerator(recording, filter);
      List<String> summary = generator.write(file);
      console().out().println(Text.plain("Wrote " + file + "."));
      summary.forEach(console().out()::println);
      String variables =
          String.join(
              "", generator.variables().stream().limit(5).map(name -> name + "=… ").toList());
      console().out().println(Text.plain("Next: " + variables + "proofload try " + file));
      return ExitCode.PASS;
    }
  }
}
