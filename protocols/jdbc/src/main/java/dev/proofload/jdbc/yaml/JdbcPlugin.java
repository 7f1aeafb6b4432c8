package dev.proofload.jdbc.yaml;

import dev.proofload.plan.model.PlanKey;
import dev.proofload.plan.spi.PlanPlugin;
import dev.proofload.plan.spi.PluginSettings;
import dev.proofload.plan.spi.StepKind;
import dev.proofload.plan.value.PlanConstants;
import dev.proofload.plan.yaml.YamlNode;
import java.util.List;

/** Adds SQL statements and transactions to YAML plans. */
public final class JdbcPlugin implements PlanPlugin {
  /** For the service loader. */
  public JdbcPlugin() {}

  @Override
  public List<StepKind> steps() {
    return List.of(SqlSteps.SQL, SqlSteps.TRANSACTION);
  }

  @Override
  public List<PlanKey> keys() {
    return List.of(PlanKey.optional("jdbc", JdbcSettings.SHAPE, "The database of `sql` steps."));
  }

  @Override
  public PluginSettings read(YamlNode plan, PlanConstants constants) {
    return JdbcSettings.read(plan, constants);
  }
}
