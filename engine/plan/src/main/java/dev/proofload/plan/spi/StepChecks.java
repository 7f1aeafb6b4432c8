package dev.proofload.plan.spi;

import dev.proofload.Failure;
import dev.proofload.plan.Values;
import dev.proofload.plan.model.PlanKey;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.value.JsonTemplate;
import dev.proofload.plan.value.ValueSource;
import dev.proofload.plan.value.VariableScope;
import dev.proofload.plan.yaml.YamlNode;
import dev.proofload.secrets.Redaction;
import dev.proofload.spi.ProtocolContext;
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
public record StepChecks<R>(List<Check<R>> expect, List<Check<R>> until, List<Save<R>> saves) {
  /** The keys that an {@code until} has beside its conditions. */
  public static final List<PlanKey> POLLING_KEYS =
      List.of(
          PlanKey.optional("every", Shape.TIME, "The wait between polls. Default: 1s."),
          PlanKey.optional("timeout", Shape.TIME, "When to give up. Default: 30s."));

  /**
   * A condition.
   *
   * @param subject what it looks at, such as {@code $.status}
   * @param mismatch what is wrong with a reply, if anything is
   */
  public record Check<R>(String subject, BiFunction<Values, R, Optional<String>> mismatch) {}

  /** Picks a part of a reply, as a {@link ValueSource} has it, if the reply has that part. */
  public record Extractor<R>(String subject, BiFunction<Values, R, Optional<Object>> extract) {
    public Extractor(String subject, Function<R, Optional<Object>> extract) {
      this(subject, (values, reply) -> extract.apply(reply));
    }
  }

  public record Save<R>(String name, Extractor<R> from) {}

  /** Reads a step's keys. What it saves is known only after its conditions. */
  public static <R> StepChecks<R> of(
      YamlNode step,
      VariableScope scope,
      Function<YamlNode, List<Check<R>>> conditions,
      Function<YamlNode, Extractor<R>> extractor) {
    StepChecks<R> checks =
        new StepChecks<>(
            step.find("expect").map(conditions).orElse(List.of()),
            step.find("until").map(conditions).orElse(List.of()),
            step.entries("save").stream()
                .map(
                    entry -> {
                      Extractor<R> from =
                          extractor.apply(entry.value()); // It cannot use its own name.
                      return new Save<>(scope.declare(entry.key()), from);
                    })
                .toList());
    if (step.has("until") && checks.until.isEmpty()) {
      throw step.get("until").error("This needs a condition to wait for.");
    }
    return checks;
  }

  /** The condition that a part of the reply has a value. */
  public static <R> Check<R> equal(Extractor<R> extractor, YamlNode value, VariableScope scope) {
    return allEqual(
        extractor.subject(),
        (values, reply) -> extractor.extract().apply(values, reply).stream().toList(),
        value,
        scope);
  }

  /** The condition that something matches in the reply, and that every match has a value. */
  public static <R> Check<R> allEqual(
      String subject, BiFunction<Values, R, List<?>> matches, YamlNode value, VariableScope scope) {
    ValueSource wanted = JsonTemplate.typed(value, scope);
    boolean secret = Redaction.isSecret(subject);
    return new Check<>(
        subject,
        (values, reply) -> {
          Object expected = wanted.evaluate(values);
          List<?> all = matches.apply(values, reply);
          for (int i = 0; i < all.size(); i++) {
            Object found = ValueSource.from(all.get(i));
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
  public static <R> Check<R> present(Extractor<R> extractor) {
    return new Check<>(
        extractor.subject(),
        (values, reply) ->
            extractor.extract().apply(values, reply).isPresent()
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
            && YamlNode.Scalar.isNumber(one)
            && YamlNode.Scalar.isNumber(other)
            && new BigDecimal(one).compareTo(new BigDecimal(other)) == 0);
  }

  /** Fails unless the reply is as expected, and saves its values. */
  public void accept(Values values, R reply) {
    for (Check<R> check : expect) {
      Optional<String> mismatch = check.mismatch().apply(values, reply);
      if (mismatch.isPresent()) {
        throw new Failure("unexpected " + check.subject(), check.subject() + " " + mismatch.get());
      }
      trace(values, "checked: ", check.subject());
    }
    for (Save<R> save : saves) {
      Object found =
          save.from()
              .extract()
              .apply(values, reply)
              .orElseThrow(
                  () ->
                      new Failure(
                          "cannot save " + save.name(),
                          save.from().subject() + " is not in the reply"));
      values.set(save.name(), found);
    }
  }

  /** One request, which passes its reply to {@code check} before its step ends. */
  @FunctionalInterface
  public interface Sender<R> {
    void send(Values values, String name, Consumer<R> check);
  }

  /** The step that sends once, or that polls as its {@code until} says. */
  public CompiledStep step(
      YamlNode step, StepCompiler compiler, String defaultName, Sender<R> sender) {
    String name = compiler.name(step, defaultName);
    if (until.isEmpty()) {
      return CompiledStep.of(values -> sender.send(values, name, reply -> accept(values, reply)))
          .withStepNames(List.of(name));
    }
    YamlNode polling = step.get("until");
    Duration every =
        polling.find("every").map(compiler.constants()::duration).orElse(Duration.ofSeconds(1));
    Duration timeout =
        polling.find("timeout").map(compiler.constants()::duration).orElse(Duration.ofSeconds(30));
    String whole = step.has("name") ? name : "until " + name;
    String poll = step.has("name") ? name + " poll" : name;
    return CompiledStep.of(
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
        .withStepNames(List.of(whole, poll));
  }

  /** Accepts the reply if it is the awaited one, and says whether it was. */
  public boolean acceptIfDone(Values values, R reply) {
    for (Check<R> check : until) {
      Optional<String> mismatch = check.mismatch().apply(values, reply);
      if (mismatch.isPresent()) {
        trace(values, "not yet: " + check.subject() + " ", mismatch.get());
        return false;
      }
    }
    until.forEach(check -> trace(values, "checked: ", check.subject()));
    accept(values, reply);
    return true;
  }

  private static void trace(Values values, String label, String detail) {
    ProtocolContext context = ProtocolContext.of(values.user());
    if (context.tracing()) {
      context.trace(label + detail);
    }
  }
}
