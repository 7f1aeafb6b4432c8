package dev.proofload.plan;

import static dev.proofload.plan.model.PlanKey.optional;
import static dev.proofload.plan.model.Shape.TEXT;
import static dev.proofload.plan.model.Shape.TIME;
import static dev.proofload.plan.model.Shape.fields;

import dev.proofload.Plan;
import dev.proofload.plan.model.PlanKey;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.spi.StepCompiler;
import dev.proofload.plan.value.PlanConstants;
import dev.proofload.plan.yaml.YamlNode;
import dev.proofload.secrets.Redaction;
import dev.proofload.soak.Soak;
import dev.proofload.soak.SoakModule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads {@code soak} and {@code modules}. */
record SoakReader(YamlNode root, PlanConstants constants, Path file) {
  static final PlanKey SOAK =
      optional(
          "soak",
          fields(
              "soak",
              optional("duration", TIME, "How long it runs. Default: 900m, or the plan's `load`."),
              optional("module_time", TIME, "How long a module runs before the next. Default: 5m."),
              optional("concurrent", Shape.NUMBER, "How many modules run at once. Default: 4."),
              optional("report_every", TIME, "How often the report is rewritten. Default: 10m."),
              optional("hang_after", TIME, "The overrun that counts as a hang. Default: 5m."),
              optional(
                  "baseline", TIME, "Growth is not judged before it. Default: the first tenth."),
              optional("memory_limit", TEXT, "A size or a share, as in `512MB`. Default: `90%`."),
              optional(
                  "freeze",
                  Shape.FLAG,
                  "Holds everything for a debugger on a hang or at the memory limit."),
              optional("mttf", TIME, "Asks for the mean time to failure, and at least this much."),
              optional("qualify", TEXT, "Tests this module alone."),
              optional("has", Shape.listOf(TEXT), "Names that are true here, for `when`.")),
          "How `proofload soak` runs the plan.");

  static final PlanKey MODULES =
      optional(
          "modules",
          Shape.named(
              fields("module", StepCompiler.bodyKeys())
                  .and(
                      optional(
                          "command",
                          Shape.listOf(TEXT),
                          "A program and its arguments, run in the plan's folder with no shell."),
                      optional(
                          "until_stopped",
                          Shape.FLAG,
                          "The command runs until it gets SIGTERM. Otherwise one that does not end is a hang."),
                      optional(
                          "start",
                          StepCompiler.LIST,
                          "Each time that the module is drawn, before its passes."),
                      optional("stop", StepCompiler.LIST, "After its last pass."),
                      optional("weight", Shape.NUMBER, "Its share of the draws. Default: 1."),
                      optional(
                          "min_time", TIME, "It runs this long, if that is over `module_time`."),
                      optional("needs", Shape.listOf(TEXT), "Files without which it is left out."),
                      optional("when", TEXT, "A condition, as in `linux & (postgres | docker)`."))),
          "A soak's modules by name, in place of `steps`. Several run at once, drawn at random.");

  /** The soak, with its modules' scenarios compiled as any other. */
  Soak read(Function<YamlNode.Entry, Plan.Part> scenarios) {
    Stream.concat(
            Stream.of(StepCompiler.bodyKeys()).map(PlanKey::name), Stream.of("scenarios", "load"))
        .forEach(key -> root.atMostOneOf("modules", key));
    List<SoakModule> modules = new ArrayList<>();
    root.entries("modules").forEach(entry -> modules.add(module(entry, scenarios)));
    Soak soak = root.location().locateErrors(() -> Soak.of(modules.toArray(SoakModule[]::new)));
    YamlNode keys = root.find("soak").orElse(YamlNode.Mapping.of(List.of(), root.location()));
    soak =
        keys.applyIfPresent(soak, "duration", (it, node) -> it.duration(constants.duration(node)));
    soak =
        keys.applyIfPresent(
            soak, "module_time", (it, node) -> it.moduleTime(constants.duration(node)));
    soak =
        keys.applyIfPresent(
            soak, "concurrent", (it, node) -> it.concurrent(constants.integer(node)));
    soak =
        keys.applyIfPresent(
            soak, "report_every", (it, node) -> it.reportEvery(constants.duration(node)));
    soak =
        keys.applyIfPresent(
            soak, "hang_after", (it, node) -> it.hangAfter(constants.duration(node)));
    soak =
        keys.applyIfPresent(soak, "baseline", (it, node) -> it.baseline(constants.duration(node)));
    soak =
        keys.applyIfPresent(
            soak, "memory_limit", (it, node) -> constants.parse(node, it::memoryLimit));
    soak = keys.applyIfPresent(soak, "freeze", (it, node) -> it.freeze(constants.flag(node)));
    soak = keys.applyIfPresent(soak, "mttf", (it, node) -> it.mttf(constants.duration(node)));
    soak = keys.applyIfPresent(soak, "qualify", (it, node) -> constants.parse(node, it::qualify));
    return soak.has(keys.items("has").stream().map(constants::nonSecretText).toList());
  }

  private SoakModule module(YamlNode.Entry entry, Function<YamlNode.Entry, Plan.Part> scenarios) {
    YamlNode keys = entry.value();
    Stream.concat(Stream.of(StepCompiler.bodyKeys()).map(PlanKey::name), Stream.of("start", "stop"))
        .forEach(key -> keys.atMostOneOf("command", key));
    SoakModule.Body body =
        keys.has("command")
            ? command(keys.get("command"))
            : new SoakModule.Code(
                scenarios.apply(entry).scenario(), keys.hasAnywhere("java"), plan -> plan);
    SoakModule module =
        entry.key().location().locateErrors(() -> SoakModule.of(entry.name(), body));
    module = keys.applyIfPresent(module, "weight", (it, node) -> it.weight(constants.number(node)));
    module =
        keys.applyIfPresent(module, "min_time", (it, node) -> it.minTime(constants.duration(node)));
    module =
        keys.applyIfPresent(
            module, "until_stopped", (it, node) -> constants.flag(node) ? it.untilStopped() : it);
    module =
        keys.applyIfPresent(module, "when", (it, node) -> it.when(constants.nonSecretText(node)));
    return module.needs(
        keys.items("needs").stream()
            .map(node -> file.resolveSibling(constants.nonSecretText(node)))
            .toList());
  }

  private SoakModule.Command command(YamlNode node) {
    if (node instanceof YamlNode.Scalar && node.text().contains(" ")) {
      throw node.error(
          "A command is a list, as in [./backup.sh, --quick]. For a shell, write [sh, -c, \"…\"].");
    }
    List<String> words = node.items().stream().map(constants::text).toList();
    for (int i = 1; i < words.size(); i++) {
      if (words.get(i - 1).matches("--?[\\w-]+") && Redaction.isSecret(words.get(i - 1))) {
        constants.secrets().add(words.get(i));
      }
    }
    Path folder = file.resolveSibling("");
    return node.location()
        .locateErrors(() -> new SoakModule.Command(words, folder, constants.secrets(), false));
  }
}
