package dev.proofload.plan.step;

import static dev.proofload.plan.model.Key.optional;
import static dev.proofload.plan.model.Shape.TEXT;
import static dev.proofload.plan.model.Shape.fields;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.http.Lookup;
import dev.proofload.http.Response;
import dev.proofload.plan.Values;
import dev.proofload.plan.model.Key;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.step.Checks.Check;
import dev.proofload.plan.step.Checks.Picker;
import dev.proofload.plan.value.Part;
import dev.proofload.plan.value.Scope;
import dev.proofload.plan.value.Value;
import dev.proofload.plan.yaml.Node;
import dev.proofload.spi.Instruments;
import dev.proofload.text.Redaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What a plan can check in a response, and save from it. */
final class Replies {
  static final Key CONTAINS = optional("contains", Shape.listOf(TEXT), "Text that must be in it.");
  static final Key REGEX = optional("regex", TEXT, "A pattern's first group, or its whole match.");

  static final Shape.Fields CONDITIONS =
      fields(
              "expect",
              optional(
                  "status",
                  Shape.listOf(Shape.NUMBER),
                  "The statuses that pass, such as `404` or `2xx`. Default: any below 400."),
              optional(
                  "url",
                  TEXT,
                  "The path or URL at which it ends, after redirects. `*` is any one segment."),
              optional("headers", Shape.data(TEXT), "Headers with exactly these values."),
              CONTAINS,
              optional("regex", TEXT, "A pattern that must match somewhere in the body."),
              optional("css", TEXT, "A selector that must match an element."))
          .withPaths();

  static final Shape SOURCE =
      Shape.either(
          TEXT,
          fields(
              "source",
              optional("json", TEXT, "A JSONPath's first match."),
              optional("css", TEXT, "The text of a selector's first match."),
              optional("attr", TEXT, "With `css`, an attribute in place of the text."),
              REGEX,
              optional("header", TEXT, "A response header, or with `regex` a part of it."),
              optional(
                  "decode", Shape.FLAG, "Undoes the percent-encoding of a value from a link.")));

  private Replies() {}

  /** Reads a step's checks, and tells its request what they need. */
  static Checks<Response> checks(Node step, Steps steps, RequestTemplate request) {
    accepted(step, steps).ifPresent(statuses -> request.add((values, it) -> it.expect(statuses)));
    if (!readsBody(step)) {
      request.add(
          (values, it) -> {
            if (!Instruments.of(values.user()).tracing()) {
              it.discardBody();
            }
          });
    }
    for (Node.Entry save : step.entries("save")) {
      if (Redaction.isSecret(save.name()) || steps.fixed().hidden().isSecret(save.name())) {
        Function<Values, Lookup> secret = source(save.value(), steps);
        request.add((values, it) -> it.conceal(secret.apply(values)));
      }
    }
    return Checks.of(
        step, steps.scope(), node -> conditions(node, steps), node -> picker(node, steps));
  }

  /** The statuses that do not fail a request at once, if they are not the default ones. */
  private static Optional<int[]> accepted(Node step, Steps steps) {
    Optional<int[]> expected = statuses(step, "expect", steps);
    Optional<int[]> awaited = statuses(step, "until", steps);
    if (!step.has("until") || (expected.isEmpty() && awaited.isEmpty())) {
      return expected;
    }
    // Only the last reply must be as expected. While a status is awaited, even a 404 means "not
    // yet", but a server's error is still an error. To name a redirect would turn following off.
    IntStream notYet =
        IntStream.range(200, awaited.isPresent() ? 500 : 400)
            .filter(status -> status / 100 != 3 || status == 304 || step.has("redirects"));
    IntStream named =
        Stream.concat(expected.stream(), awaited.stream()).flatMapToInt(IntStream::of);
    return Optional.of(IntStream.concat(notYet, named).toArray());
  }

  private static boolean readsBody(Node step) {
    List<String> outside = List.of("status", "url", "headers", "every", "timeout");
    return step.entries("save").stream().anyMatch(save -> !save.value().has("header"))
        || List.of("expect", "until").stream()
            .flatMap(key -> step.entries(key).stream())
            .anyMatch(condition -> !outside.contains(condition.name()));
  }

  private static List<Check<Response>> conditions(Node node, Steps steps) {
    List<Check<Response>> checks = new ArrayList<>();
    if (node.has("status")) {
      List<Integer> statuses = IntStream.of(statuses(node.get("status"), steps)).boxed().toList();
      checks.add(
          new Check<>(
              "status",
              (values, reply) ->
                  statuses.contains(reply.status())
                      ? Optional.empty()
                      : Optional.of("is " + reply.status())));
    }
    node.find("url")
        .ifPresent(url -> checks.add(ExpectedUrl.check(url, steps.scope(), steps.http().base())));
    for (Node.Entry header : node.entries("headers")) {
      checks.add(
          Checks.allEqual(
              "the header " + header.name(),
              (values, reply) -> reply.headers(header.name()),
              header.value(),
              steps.scope()));
    }
    for (String key : List.of("regex", "css")) {
      node.find(key)
          .ifPresent(
              it ->
                  checks.add(
                      Checks.present(
                          text(
                              compile(
                                  it, key.equals("css") ? Lookup::css : Lookup::regex, steps)))));
    }
    checks.addAll(onBody(node, steps.scope(), Response::text, Response::tree));
    return checks;
  }

  /** The conditions that any text can meet: {@code contains}, and JSONPaths. */
  static <R> List<Check<R>> onBody(
      Node node, Scope scope, Function<R, String> text, Function<R, JsonNode> tree) {
    List<Check<R>> checks = new ArrayList<>();
    for (Node item : node.items("contains")) {
      Value wanted = scope.value(item);
      String objection = "does not contain '" + Part.asName(item) + "'";
      checks.add(
          new Check<>(
              "body",
              (values, reply) -> {
                String sought = wanted.text(values);
                if (sought.isEmpty()) {
                  throw new Failure(
                      "empty value",
                      "'" + Part.asName(item) + "' is empty, so any body would contain it");
                }
                return text.apply(reply).contains(sought)
                    ? Optional.empty()
                    : Optional.of(objection);
              }));
    }
    for (Node.Entry entry : node.entries()) {
      if (entry.name().startsWith("$")) {
        Function<Values, Lookup> path = PathTemplate.of(entry.key(), scope);
        checks.add(
            Checks.allEqual(
                entry.name(),
                (values, reply) -> path.apply(values).all(tree.apply(reply)),
                entry.value(),
                scope));
      }
    }
    return checks;
  }

  private static Picker<Response> picker(Node source, Steps steps) {
    return isJson(source) ? json(source, steps, Response::tree) : text(lookup(source, steps));
  }

  private static Function<Values, Lookup> source(Node source, Steps steps) {
    if (isJson(source)) {
      for (String other : List.of("css", "attr", "regex", "header", "decode")) {
        source.atMostOneOf("json", other);
      }
      return PathTemplate.of(source.find("json").orElse(source), steps.scope());
    }
    Lookup lookup = lookup(source, steps);
    return values -> lookup;
  }

  static <R> Picker<R> json(Node source, Steps steps, Function<R, JsonNode> tree) {
    Function<Values, Lookup> path = source(source, steps);
    return new Picker<>(
        source.find("json").orElse(source).text(),
        (values, reply) -> path.apply(values).first(tree.apply(reply)).map(Value::from));
  }

  static boolean isJson(Node source) {
    return source instanceof Node.Scalar || source.has("json");
  }

  static Lookup lookup(Node source, Steps steps) {
    Lookup lookup = undecoded(source, steps);
    return source.has("decode") && steps.fixed().flag(source.get("decode"))
        ? lookup.decoded()
        : lookup;
  }

  private static Lookup undecoded(Node source, Steps steps) {
    source.atMostOneOf("css", "regex");
    source.atMostOneOf("css", "header");
    if (source.has("header") && source.has("regex")) {
      return compile(source.get("header"), Lookup::header, steps)
          .then(compile(source.get("regex"), Lookup::regex, steps));
    } else if (source.has("css") || source.has("attr")) {
      String attribute = source.find("attr").map(steps.fixed()::text).orElse("");
      return compile(source.get("css"), selector -> Lookup.css(selector, attribute), steps);
    }
    return source.has("header")
        ? compile(source.get("header"), Lookup::header, steps)
        : compile(source.get("regex"), Lookup::regex, steps);
  }

  private static Lookup compile(Node node, Function<String, Lookup> kind, Steps steps) {
    return node.place().blame(() -> kind.apply(steps.fixed().text(node)));
  }

  private static Picker<Response> text(Lookup lookup) {
    return new Picker<>(lookup.toString(), reply -> reply.find(lookup).map(Value::from));
  }

  private static Optional<int[]> statuses(Node step, String key, Steps steps) {
    return step.find(key).flatMap(node -> node.find("status")).map(list -> statuses(list, steps));
  }

  private static int[] statuses(Node list, Steps steps) {
    if (list.items().isEmpty()) {
      throw list.mistake("Give at least one status.");
    }
    return list.items().stream()
        .flatMapToInt(item -> steps.fixed().parse(item, Replies::statuses))
        .toArray();
  }

  private static IntStream statuses(String text) {
    if (!text.matches("(?i)[1-9](\\d\\d|xx)")) {
      throw new BadInput(
          "This is not a status. Write one such as 200 or 2xx, or a list: [200, 404].");
    }
    return IntStream.rangeClosed(
        Integer.parseInt(text.replaceAll("\\D", "0")),
        Integer.parseInt(text.replaceAll("\\D", "9")));
  }
}
