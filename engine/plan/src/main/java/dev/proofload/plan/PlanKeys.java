package dev.proofload.plan;

import static dev.proofload.plan.model.PlanKey.optional;
import static dev.proofload.plan.model.PlanKey.required;
import static dev.proofload.plan.model.Shape.TEXT;
import static dev.proofload.plan.model.Shape.fields;

import dev.proofload.Feed;
import dev.proofload.Threads;
import dev.proofload.plan.model.JsonSchemaWriter;
import dev.proofload.plan.model.KeyReferencePage;
import dev.proofload.plan.model.PlanKey;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.spi.StepCompiler;
import java.util.List;

/** The keys of a plan. The checks, the JSON Schema and the reference page all come from them. */
public final class PlanKeys {
  private static final Shape.Fields SCENARIO =
      fields(
              "scenario",
              optional(
                  "load", LoadReader.SHAPE, "How much work, over time. Default: 10 users for 10s."),
              optional(
                  "start",
                  StepCompiler.LIST,
                  "Once for each user, before its first iteration and outside the figures."))
          .and(StepCompiler.bodyKeys())
          .and(
              optional("stop", StepCompiler.LIST, "Once for each user, after its last iteration."));

  private static final Shape FEED =
      Shape.either(
          Shape.FILE,
          fields(
              "feed",
              required("file", Shape.FILE, "CSV with a header, or JSON Lines."),
              optional(
                  "order",
                  Shape.choice(Feed.Order.values()),
                  "Who gets which row. Default: cycle.")));

  private PlanKeys() {}

  /** The top level of a plan, with the keys that plugins add to it. */
  static Shape.Fields topLevel(List<PlanKey> pluginKeys) {
    return fields(
            "plan",
            optional("name", TEXT, "Its title in reports. Default: the file's name."),
            optional(
                "settings", Shape.data(TEXT), "Defaults for `${name}`, which `--set` overrides."))
        .and(pluginKeys)
        .and(
            optional("feeds", Shape.named(FEED), "Files of test data, read as `${feed.column}`."),
            optional(
                "setup", StepCompiler.LIST, "Once before the run. Every user gets what it saves."))
        .and(SCENARIO.keys())
        .and(
            optional(
                "scenarios",
                Shape.named(SCENARIO),
                "Scenarios by name that run side by side. They share the plan's `start` and `stop`, and its `load` unless they have one."),
            optional("teardown", StepCompiler.LIST, "Once after the run, however it ended."),
            optional(
                "require", Shape.listOf(TEXT), "Rules for the verdict, such as `p99 < 200ms`."),
            optional(
                "abort_unless",
                Shape.listOf(TEXT),
                "Rules that stop the run, such as `errors < 20% over 1m`."),
            SoakReader.SOAK,
            SoakReader.MODULES,
            optional(
                "probes", Shape.listOf(TEXT), "What to watch beside the load, as for `--probe`."),
            optional(
                "labels", Shape.named(TEXT), "Marks on the run, such as the release under test."),
            optional("seed", Shape.NUMBER, "Makes random choices repeatable."),
            optional(
                "grace", Shape.TIME, "How long work may go on after the load ends. Default: 30s."),
            optional(
                "start_timeout",
                Shape.TIME,
                "How long users may take to start before the load. Default: 30s."),
            optional(
                "threads",
                Shape.choice(Threads.values()),
                "What users run on. Default: loop, or virtual in a plan with `jdbc`."));
  }

  /** The JSON Schema that editors use to check and complete a plan. */
  public static String schema() {
    PlanSyntax syntax = PlanSyntax.withAllPlugins();
    return JsonSchemaWriter.of(syntax.topLevel(), syntax.step());
  }

  /** The reference page, in Markdown. */
  public static String reference() {
    PlanSyntax syntax = PlanSyntax.withAllPlugins();
    return KeyReferencePage.of(syntax.topLevel(), syntax.step());
  }
}
