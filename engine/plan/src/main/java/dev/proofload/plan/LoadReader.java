package dev.proofload.plan;

import static dev.proofload.plan.model.PlanKey.optional;
import static dev.proofload.plan.model.PlanKey.required;
import static dev.proofload.plan.model.Shape.FLAG;
import static dev.proofload.plan.model.Shape.NUMBER;
import static dev.proofload.plan.model.Shape.TEXT;
import static dev.proofload.plan.model.Shape.TIME;

import dev.proofload.Load;
import dev.proofload.Stage;
import dev.proofload.Think;
import dev.proofload.plan.model.PlanKey;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.value.PlanConstants;
import dev.proofload.plan.yaml.YamlNode;
import java.time.Duration;
import java.util.List;

/** Reads a {@code load}. */
final class LoadReader {

  private static final PlanKey NAME = optional("name", TEXT, "What rules call it after `during`.");
  private static final PlanKey RATE =
      optional("rate", NUMBER, "Iterations that arrive each second, or a ramp such as `0..300`.");
  private static final Shape STAGES =
      Shape.listOf(
          Shape.fields(
              "stage",
              NAME,
              RATE,
              optional("users", NUMBER, "Users who repeat the work, or a ramp such as `1..50`."),
              required("duration", TIME, "How long it lasts, such as `30s` or `1h30m`.")));

  static final Shape SHAPE =
      Shape.either(
          STAGES,
          Shape.fields(
              "load",
              NAME,
              RATE,
              optional(
                  "users",
                  NUMBER,
                  "Users who repeat the work, or a ramp. With a rate, those started beforehand."),
              optional("duration", TIME, "The measured time. Default: 10s."),
              optional("stages", STAGES, "Stages in turn, in place of one level and duration."),
              optional("iterations", NUMBER, "Measured iterations for each user."),
              optional("warmup", TIME, "Unmeasured time at the start."),
              optional("think", TIME, "A rest after each iteration: `2s` or `1s..3s`."),
              optional("pace", TIME, "The time from one iteration's start to the next."),
              optional("max_users", NUMBER, "With a rate, the cap on users."),
              optional("poisson", FLAG, "With a rate, random gaps between arrivals.")));

  private final YamlNode node;
  private final PlanConstants constants;

  private LoadReader(YamlNode node, PlanConstants constants) {
    this.node = node;
    this.constants = constants;
  }

  static Load read(YamlNode node, PlanConstants constants) {
    return node.location().locateErrors(new LoadReader(node, constants)::read);
  }

  private Load read() {
    List.of("rate", "duration", "name").forEach(key -> node.atMostOneOf("stages", key));
    boolean staged = node.has("stages") || node instanceof YamlNode.Sequence;
    List<YamlNode> written = node.find("stages").orElse(node).items();
    boolean open = written.stream().anyMatch(stage -> stage.has("rate"));
    String level = open ? "rate" : "users";
    if (staged) {
      for (YamlNode stage : written) {
        stage.atMostOneOf("rate", "users");
        if (!stage.has(level)) {
          throw stage.error("This stage needs '" + level + "'. All have users, or all a rate.");
        }
      }
    }
    Stage[] stages = written.stream().map(stage -> stage(stage, level)).toArray(Stage[]::new);
    Load load = open ? arrivals(Load.rate(stages)) : users(Load.users(stages));
    load = node.applyIfPresent(load, "warmup", (it, value) -> it.warmup(constants.duration(value)));
    return node.applyIfPresent(
        load, "think", (it, value) -> it.think(constants.parse(value, Think::parse)));
  }

  private Stage stage(YamlNode stage, String level) {
    String name = stage.find("name").map(constants::nonSecretText).orElse("");
    Duration duration =
        stage
            .find("duration")
            .map(constants::duration)
            .orElse(stage.has("iterations") ? Load.FOREVER : Load.byDefault().duration());
    if (!stage.has(level)) {
      return Stage.hold(Load.byDefault().peak(), duration).named(name);
    }
    List<Double> ends =
        constants.parse(
            stage.get(level),
            text -> List.of(text.split("\\.\\.", 2)).stream().map(PlanConstants::number).toList());
    return stage
        .location()
        .locateErrors(() -> new Stage(name, ends.getFirst(), ends.getLast(), duration));
  }

  private Load users(Load.Users load) {
    rejectKeys("It needs a rate.", "max_users", "poisson");
    node.atMostOneOf("stages", "users");
    load =
        node.applyIfPresent(
            load, "iterations", (it, value) -> it.iterations(constants.integer(value)));
    return node.applyIfPresent(load, "pace", (it, value) -> it.pace(constants.duration(value)));
  }

  private Load arrivals(Load.Arrivals load) {
    rejectKeys("It is for users who repeat their work, not for a rate.", "iterations", "pace");
    load =
        node.applyIfPresent(
            load, "max_users", (it, value) -> it.maxUsers(constants.integer(value)));
    load = node.applyIfPresent(load, "users", (it, value) -> it.users(constants.integer(value)));
    return load.poisson(node.find("poisson").map(constants::flag).orElse(false));
  }

  private void rejectKeys(String reason, String... keys) {
    for (String key : keys) {
      if (node.has(key)) {
        throw node.get(key).error("This load cannot have '" + key + "'. " + reason);
      }
    }
  }
}
