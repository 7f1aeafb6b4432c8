package dev.proofload.plan.spi;

import static dev.proofload.plan.model.PlanKey.optional;
import static dev.proofload.plan.model.Shape.TEXT;
import static dev.proofload.plan.model.Shape.fields;

import dev.proofload.Failure;
import dev.proofload.plan.model.PlanKey;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.spi.StepChecks.Check;
import dev.proofload.plan.spi.StepChecks.Extractor;
import dev.proofload.plan.value.JsonDocument;
import dev.proofload.plan.value.JsonPathTemplate;
import dev.proofload.plan.value.TemplatePart;
import dev.proofload.plan.value.ValueSource;
import dev.proofload.plan.value.VariableScope;
import dev.proofload.plan.yaml.YamlNode;
import dev.proofload.text.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Checks and saved values for a reply that is text or JSON, in any protocol. Most steps need only
 * {@link #KEYS} and {@link #step}. One whose reply has more parts builds its own {@link StepChecks}
 * from the other methods.
 */
public final class ReplyChecks {
  public static final PlanKey CONTAINS =
      optional("contains", Shape.listOf(TEXT), "Text that must be in it.");
  public static final PlanKey REGEX =
      optional("regex", TEXT, "A pattern's first group, or its whole match.");

  private static final Shape.Fields CONDITIONS =
      fields(
              "reply expect",
              CONTAINS,
              optional("regex", TEXT, "A pattern that must match somewhere in it."))
          .withPaths();

  /** The keys {@code name}, {@code expect}, {@code until} and {@code save}. */
  public static final List<PlanKey> KEYS =
      List.of(
          optional("name", TEXT, "The step's name."),
          optional("expect", CONDITIONS, "What the reply must be."),
          optional(
              "until",
              CONDITIONS.titled("reply until").and(StepChecks.POLLING_KEYS),
              "Repeats the step until this holds."),
          optional(
              "save",
              Shape.named(Shape.either(TEXT, fields("reply source", REGEX))),
              "Names for parts of the reply: a JSONPath, or a pattern."));

  private ReplyChecks() {}

  /**
   * Compiles a step that has {@link #KEYS}. Compile the values that it sends first, since they
   * cannot use what the step itself saves.
   */
  public static CompiledStep step(
      YamlNode step, StepCompiler compiler, String defaultName, StepChecks.Sender<String> sender) {
    VariableScope scope = compiler.scope();
    return StepChecks.<String>of(
            step,
            scope,
            node -> conditions(node, scope),
            source -> extractor(source, scope, text -> text))
        .step(step, compiler, defaultName, sender);
  }

  private static List<Check<String>> conditions(YamlNode node, VariableScope scope) {
    List<Check<String>> checks = new ArrayList<>();
    node.find("regex")
        .ifPresent(pattern -> checks.add(StepChecks.present(regex(pattern, scope, text -> text))));
    checks.addAll(bodyConditions(node, scope, text -> text, JsonDocument::parse));
    return checks;
  }

  /** The conditions that any text can meet: {@code contains}, and JSONPaths. */
  public static <R> List<Check<R>> bodyConditions(
      YamlNode node,
      VariableScope scope,
      Function<R, String> text,
      Function<R, JsonDocument> json) {
    List<Check<R>> checks = new ArrayList<>();
    for (YamlNode item : node.items("contains")) {
      ValueSource wanted = scope.value(item);
      String mismatch = "does not contain '" + TemplatePart.asName(item) + "'";
      checks.add(
          new Check<>(
              "body",
              (values, reply) -> {
                String sought = wanted.text(values);
                if (sought.isEmpty()) {
                  throw new Failure(
                      "empty value",
                      "'" + TemplatePart.asName(item) + "' is empty, so any body would contain it");
                }
                return text.apply(reply).contains(sought)
                    ? Optional.empty()
                    : Optional.of(mismatch);
              }));
    }
    for (YamlNode.Entry entry : node.entries()) {
      if (entry.name().startsWith("$")) {
        JsonPathTemplate path = JsonPathTemplate.of(entry.key(), scope);
        checks.add(
            StepChecks.allEqual(
                entry.name(),
                (values, reply) -> path.matches(values, json.apply(reply)),
                entry.value(),
                scope));
      }
    }
    return checks;
  }

  /** What a {@code save} takes from text: a JSONPath, or a mapping with {@link #REGEX}. */
  public static <R> Extractor<R> extractor(
      YamlNode source, VariableScope scope, Function<R, String> text) {
    return source instanceof YamlNode.Scalar
        ? jsonPath(source, scope, text.andThen(JsonDocument::parse))
        : regex(source.get("regex"), scope, text);
  }

  /** A JSONPath's first match, with its type. */
  public static <R> Extractor<R> jsonPath(
      YamlNode node, VariableScope scope, Function<R, JsonDocument> json) {
    JsonPathTemplate path = JsonPathTemplate.of(node, scope);
    return new Extractor<>(
        node.text(),
        (values, reply) -> {
          List<?> found = path.matches(values, json.apply(reply));
          return found.isEmpty()
              ? Optional.empty()
              : Optional.of(ValueSource.from(found.getFirst()));
        });
  }

  private static <R> Extractor<R> regex(
      YamlNode node, VariableScope scope, Function<R, String> text) {
    Pattern pattern =
        node.location().locateErrors(() -> Expressions.regex(scope.constants().text(node)));
    return new Extractor<>(
        pattern.pattern(),
        reply ->
            Expressions.matches(pattern, text.apply(reply)).findFirst().map(ValueSource::from));
  }
}
