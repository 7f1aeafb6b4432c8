package dev.proofload.plan;

import static dev.proofload.plan.model.Key.optional;
import static dev.proofload.plan.model.Key.required;
import static dev.proofload.plan.model.Shape.FLAG;
import static dev.proofload.plan.model.Shape.NUMBER;
import static dev.proofload.plan.model.Shape.TEXT;
import static dev.proofload.plan.model.Shape.TIME;

import dev.proofload.Load;
import dev.proofload.Stage;
import dev.proofload.Think;
import dev.proofload.plan.model.Key;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.value.Constants;
import dev.proofload.plan.yaml.Node;
import java.time.Duration;
import java.util.List;

/** Reads a {@code load}. */
final class Loads {

  private static final Key NAME = optional("name", TEXT, "What rules call it after `during`.");
  private static final Key RATE =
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

  private final Node node;
  private final Constants fixed;

  private Loads(Node node, Constants fixed) {
    this.node = node;
    this.fixed = fixed;
  }

  static Load read(Node node, Constants fixed) {
    return node.place().blame(new Loads(node, fixed)::read);
  }

  private Load read() {
    List.of("rate", "duration", "name").forEach(key -> node.atMostOneOf("stages", key));
    boolean staged = node.has("stages") || node instanceof Node.Sequence;
    List<Node> written = node.find("stages").orElse(node).items();
    boolean open = written.stream().anyMatch(stage -> stage.has("rate"));
    String level = open ? "rate" : "users";
    if (staged) {
      for (Node stage : written) {
        stage.atMostOneOf("rate", "users");
        if (!stage.has(level)) {
          throw stage.mistake("This stage needs '" + level + "'. All have users, or all a rate.");
        }
      }
    }
    Stage[] stages = written.stream().map(stage -> stage(stage, level)).toArray(Stage[]::new);
    Load load = open ? arrivals(Load.rate(stages)) : users(Load.users(stages));
    load = node.change(load, "warmup", (it, value) -> it.warmup(fixed.time(value)));
    return node.change(load, "think", (it, value) -> it.think(fixed.parse(value, Think::parse)));
  }

  private Stage stage(Node stage, String level) {
    String name = stage.find("name").map(fixed::shown).orElse("");
    Duration duration =
        stage
            .find("duration")
            .map(fixed::time)
            .orElse(stage.has("iterations") ? Load.FOREVER : Load.byDefault().duration());
    if (!stage.has(level)) {
      return Stage.hold(Load.byDefault().peak(), duration).named(name);
    }
    List<Double> ends =
        fixed.parse(
            stage.get(level),
            text -> List.of(text.split("\\.\\.", 2)).stream().map(Constants::number).toList());
    return stage.place().blame(() -> new Stage(name, ends.getFirst(), ends.getLast(), duration));
  }

  private Load users(Load.Users load) {
    refuse("It needs a rate.", "max_users", "poisson");
    node.atMostOneOf("stages", "users");
    load = node.change(load, "iterations", (it, value) -> it.iterations(fixed.whole(value)));
    return node.change(load, "pace", (it, value) -> it.pace(fixed.time(value)));
  }

  private Load arrivals(Load.Arrivals load) {
    refuse("It is for users who repeat their work, not for a rate.", "iterations", "pace");
    load = node.change(load, "max_users", (it, value) -> it.maxUsers(fixed.whole(value)));
    load = node.change(load, "users", (it, value) -> it.users(fixed.whole(value)));
    return load.poisson(node.find("poisson").map(fixed::flag).orElse(false));
  }

  private void refuse(String reason, String... keys) {
    for (String key : keys) {
      if (node.has(key)) {
        throw node.get(key).mistake("This load cannot have '" + key + "'. " + reason);
      }
    }
  }
}
