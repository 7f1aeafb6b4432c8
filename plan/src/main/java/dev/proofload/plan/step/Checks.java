package dev.proofload.plan.step;

import dev.proofload.Failure;
import dev.proofload.plan.Values;
import dev.proofload.plan.model.Key;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.value.JsonTemplate;
import dev.proofload.plan.value.Scope;
import dev.proofload.plan.value.Value;
import dev.proofload.plan.yaml.Node;
import dev.proofload.spi.Instruments;
import dev.proofload.text.Redaction;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/**
 * What a step's conditions and saves do with a reply, in any protocol.
 *
 * @param <R> the reply
 */
record Checks<R>(List<Check<R>> expect, List<Check<R>> until, List<Save<R>> saves) {
  static final Key[] POLLING = {
    Key.optional("every", Shape.TIME, "The wait between polls. Default: 1s."),
    Key.optional("timeout", Shape.TIME, "When to give up. Default: 30s.")
  };

  /**
   * A condition.
   *
   * @param subject what it looks at, such as {@code $.status}
   * @param objection what is wrong with a reply, if anything is
   */
  record Check<R>(String subject, BiFunction<Values, R, Optional<String>> objection) {}

  /** Picks a part of a reply, as a {@link Value} has it, if the reply has that part. */
  record Picker<R>(String subject, BiFunction<Values, R, Optional<Object>> pick) {
    Picker(String subject, Function<R, Optional<Object>> pick) {
      this(subject, (values, reply) -> pick.apply(reply));
    }
  }

  record Save<R>(String name, Picker<R> from) {}

  /** Reads a step's keys. What it saves is known only after its conditions. */
  static <R> Checks<R> of(
      Node step,
      Scope scope,
      Function<Node, List<Check<R>>> conditions,
      Function<Node, Picker<R>> picker) {
    Checks<R> checks =
        new Checks<>(
            step.find("expect").map(conditions).orElse(List.of()),
            step.find("until").map(conditions).orElse(List.of()),
            step.entries("save").stream()
                .map(
                    entry -> {
                      Picker<R> from = picker.apply(entry.value()); // It cannot use its own name.
                      return new Save<>(scope.declare(entry.key()), from);
                    })
                .toList());
    if (step.has("until") && checks.until.isEmpty()) {
      throw step.get("until").mistake("This needs a condition to wait for.");
    }
    return checks;
  }

  /** The condition that a part of the reply has a value. */
  static <R> Check<R> equal(Picker<R> picker, Node value, Scope scope) {
    return allEqual(
        picker.subject(),
        (values, reply) -> picker.pick().apply(values, reply).stream().toList(),
        value,
        scope);
  }

  /** The condition that something matches in the reply, and that every match has a value. */
  static <R> Check<R> allEqual(
      String subject, BiFunction<Values, R, List<?>> matches, Node value, Scope scope) {
    Value wanted = JsonTemplate.typed(value, scope);
    boolean secret = Redaction.isSecret(subject);
    return new Check<>(
        subject,
        (values, reply) -> {
          Object expected = wanted.of(values);
          List<?> all = matches.apply(values, reply);
          for (int i = 0; i < all.size(); i++) {
            Object found = Value.from(all.get(i));
            if (!same(found, expected)) {
              String wrong =
                  secret
                      ? "has another value"
                      : "is %s, not %s"
                          .formatted(JsonTemplate.json(found), JsonTemplate.json(expected));
              return Optional.of(
                  all.size() == 1
                      ? wrong
                      : "%s, in match %s of %s".formatted(wrong, i + 1, all.size()));
            }
          }
          return all.isEmpty() ? Optional.of("is missing") : Optional.empty();
        });
  }

  /** The condition that the reply has a part. */
  static <R> Check<R> present(Picker<R> picker) {
    return new Check<>(
        picker.subject(),
        (values, reply) ->
            picker.pick().apply(values, reply).isPresent()
                ? Optional.empty()
                : Optional.of("is missing"));
  }

  /** Numbers are the same by value, and text is the same as the number that it spells. */
  private static boolean same(Object found, Object expected) {
    if (found instanceof JsonNode one && one.isContainer() && expected instanceof JsonNode other) {
      return one.equals(
          (a, b) -> a.equals(b) || (a.isNumber() && b.isNumber() && same(a, b)) ? 0 : 1, other);
    }
    String one = found.toString();
    String other = expected.toString();
    return one.equals(other)
        || (!(found instanceof String && expected instanceof String)
            && Node.Scalar.isNumber(one)
            && Node.Scalar.isNumber(other)
            && new BigDecimal(one).compareTo(new BigDecimal(other)) == 0);
  }

  /** Fails unless the reply is as expected, and saves its values. */
  void accept(Values values, R reply) {
    for (Check<R> check : expect) {
      Optional<String> objection = check.objection().apply(values, reply);
      if (objection.isPresent()) {
        throw new Failure("unexpected " + check.subject(), check.subject() + " " + objection.get());
      }
      trace(values, "checked: ", check.subject());
    }
    for (Save<R> save : saves) {
      Object found =
          save.from()
              .pick()
              .apply(values, reply)
              .orElseThrow(
                  () ->
                      new Failure(
                          "cannot save " + save.name(),
                          save.from().subject() + " is not in the reply"));
      values.set(save.name(), found);
    }
  }

  /** One request, which hands its reply to a judge before its step ends. */
  @FunctionalInterface
  interface Sender<R> {
    void send(Values values, String name, Consumer<R> judge);
  }

  /** The step that sends once, or that polls as its {@code until} says. */
  Step step(Node step, Steps steps, String defaultName, Sender<R> sender) {
    String name = steps.name(step, defaultName);
    if (until.isEmpty()) {
      return Step.of(values -> sender.send(values, name, reply -> accept(values, reply)))
          .recording(List.of(name));
    }
    Node polling = step.get("until");
    Duration every = polling.find("every").map(steps.fixed()::time).orElse(Duration.ofSeconds(1));
    Duration timeout =
        polling.find("timeout").map(steps.fixed()::time).orElse(Duration.ofSeconds(30));
    String whole = step.has("name") ? name : "until " + name;
    String poll = step.has("name") ? name + " poll" : name;
    return Step.of(
            values -> {
              boolean[] done = {false};
              values
                  .user()
                  .until(
                      whole,
                      every,
                      timeout,
                      () -> {
                        sender.send(values, poll, reply -> done[0] = acceptIfDone(values, reply));
                        return done[0];
                      });
            })
        .recording(List.of(whole, poll));
  }

  /** Accepts the reply if it is the awaited one, and says whether it was. */
  boolean acceptIfDone(Values values, R reply) {
    for (Check<R> check : until) {
      Optional<String> objection = check.objection().apply(values, reply);
      if (objection.isPresent()) {
        trace(values, "not yet: " + check.subject() + " ", objection.get());
        return false;
      }
    }
    until.forEach(check -> trace(values, "checked: ", check.subject()));
    accept(values, reply);
    return true;
  }

  private static void trace(Values values, String label, String detail) {
    Instruments instruments = Instruments.of(values.user());
    if (instruments.tracing()) {
      instruments.trace(label + detail);
    }
  }
}
