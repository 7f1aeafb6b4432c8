package dev.proofload.cli;

import dev.proofload.importers.draft.Draft;
import dev.proofload.importers.draft.Keep;
import dev.proofload.importers.traffic.Recording;
import dev.proofload.text.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** A command that ends by writing a plan of some traffic. */
abstract class DraftCommand extends Subcommand {
  /** The options that choose among a browser's requests. */
  static final class KeepOptions {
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

    Keep keep() {
      return new Keep(site, also);
    }
  }

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "The plan to write, which must not exist (default: plan.yaml).")
  Path out = Path.of("plan.yaml");

  final int write(Recording recording, Keep keep, Path file) {
    try (recording) {
      Draft draft = new Draft(recording, keep);
      List<String> summary = draft.write(file);
      console().out().println(Text.plain("Wrote " + file + "."));
      summary.forEach(console().out()::println);
      String variables =
          String.join("", draft.variables().stream().limit(5).map(name -> name + "=… ").toList());
      console().out().println(Text.plain("Next: " + variables + "proofload try " + file));
      return Exit.PASS;
    }
  }
}
