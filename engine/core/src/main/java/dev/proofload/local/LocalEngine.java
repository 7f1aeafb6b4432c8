package dev.proofload.local;

import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.engine.Run;
import dev.proofload.rules.RuleParser;
import dev.proofload.runfolder.RunWriter;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Runs a plan in the calling JVM. {@link Plan} finds it with {@link java.util.ServiceLoader}. */
public final class LocalEngine implements Plan.Engine {
  @Override
  public String checkRule(String rule) {
    return RuleParser.parseForWholeRun(rule).text();
  }

  @Override
  public String checkAbortRule(String rule) {
    return RuleParser.parse(rule).text();
  }

  @Override
  public Result tryOnce(Plan plan, Consumer<String> lines) {
    return Run.forTry(plan, lines).execute(entry -> {}).concluded();
  }

  @Override
  public Result run(Plan plan) {
    return new Run(plan).execute(entry -> {}).concluded();
  }

  @Override
  public Result run(Plan plan, Path folder) {
    Run run = new Run(plan);
    RunWriter writer = RunWriter.create(folder, plan);
    Result result = writer.record(run, entry -> {}).concluded();
    writer.folder().writeSummary(result);
    return result;
  }
}
