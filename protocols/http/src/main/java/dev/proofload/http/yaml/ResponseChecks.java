package dev.proofload.http.yaml;

import static dev.proofload.plan.model.PlanKey.optional;
import static dev.proofload.plan.model.Shape.TEXT;
import static dev.proofload.plan.model.Shape.fields;

import dev.proofload.BadInput;
import dev.proofload.http.Lookup;
import dev.proofload.http.Response;
import dev.proofload.plan.Values;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.spi.ReplyChecks;
import dev.proofload.plan.spi.StepChecks;
import dev.proofload.plan.spi.StepChecks.Check;
import dev.proofload.plan.spi.StepChecks.Extractor;
import dev.proofload.plan.spi.StepCompiler;
import dev.proofload.plan.value.JsonDocument;
import dev.proofload.plan.value.JsonPathTemplate;
import dev.proofload.plan.value.ValueSource;
import dev.proofload.plan.yaml.YamlNode;
import dev.proofload.secrets.Redaction;
import dev.proofload.spi.ProtocolContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What a plan can check in a response, and save from it. */
final class ResponseChecks {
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
              ReplyChecks.CONTAINS,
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
              ReplyChecks.REGEX,
              optional("header", TEXT, "A response header, or with `regex` a part of it."),
              optional(
                  "decode", Shape.FLAG, "Undoes the percent-encoding of a value from a link.")));

  private ResponseChecks() {}

  /** Reads a step's checks, and tells its request what they need. */
  static StepChecks<Response> checks(
      YamlNode step, StepCompiler compiler, RequestTemplate request) {
    acceptedStatuses(step, compiler)
        .ifPresent(statuses -> request.add((values, it) -> it.expect(statuses)));
    if (!readsBody(step)) {
      request.add(
          (values, it) -> {
            if (!ProtocolContext.of(values.user()).tracing()) {
              it.discardBody();
            }
          });
    }
    for (YamlNode.Entry save : step.entries("save")) {
      if (Redaction.isSecret(save.name()) || compiler.constants().secrets().isSecret(save.name())) {
        Function<Values, Lookup> secret = source(save.value(), compiler);
        request.add((values, it) -> it.conceal(secret.apply(values)));
      }
    }
    return StepChecks.of(
        step,
        compiler.scope(),
        node -> conditions(node, compiler),
        node -> extractor(node, compiler));
  }

  /** The statuses that do not fail a request at once, if they are not the default ones. */
  private static Optional<int[]> acceptedStatuses(YamlNode step, StepCompiler compiler) {
    Optional<int[]> expected = statuses(step, "expect", compiler);
    Optional<int[]> awaited = statuses(step, "until", compiler);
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

  private static boolean readsBody(YamlNode step) {
    List<String> outside = List.of("status", "url", "headers", "every", "timeout");
    return step.entries("save").stream().anyMatch(save -> !save.value().has("header"))
        || List.of("expect", "until").stream()
            .flatMap(key -> step.entries(key).stream())
            .anyMatch(condition -> !outside.contains(condition.name()));
  }

  private static List<Check<Response>> conditions(YamlNode node, StepCompiler compiler) {
    List<Check<Response>> checks = new ArrayList<>();
    if (node.has("status")) {
      List<Integer> statuses =
          IntStream.of(statuses(node.get("status"), compiler)).boxed().toList();
      checks.add(
          new Check<>(
              "status",
              (values, reply) ->
                  statuses.contains(reply.status())
                      ? Optional.empty()
                      : Optional.of("is " + reply.status())));
    }
    node.find("url")
        .ifPresent(
            url ->
                checks.add(
                    ExpectedUrl.check(url, compiler.scope(), HttpSettings.of(compiler).base())));
    for (YamlNode.Entry header : node.entries("headers")) {
      checks.add(
          StepChecks.allEqual(
              "the header " + header.name(),
              (values, reply) -> reply.headers(header.name()),
              header.value(),
              compiler.scope()));
    }
    for (String key : List.of("regex", "css")) {
      node.find(key)
          .ifPresent(
              it ->
                  checks.add(
                      StepChecks.present(
                          text(
                              compile(
                                  it,
                                  key.equals("css") ? Lookup::css : Lookup::regex,
                                  compiler)))));
    }
    checks.addAll(
        ReplyChecks.bodyConditions(node, compiler.scope(), Response::text, ResponseChecks::json));
    return checks;
  }

  private static JsonDocument json(Response response) {
    return new JsonDocument(response.tree());
  }

  private static Extractor<Response> extractor(YamlNode source, StepCompiler compiler) {
    return isJson(source)
        ? ReplyChecks.jsonPath(jsonPath(source), compiler.scope(), ResponseChecks::json)
        : text(lookup(source, compiler));
  }

  private static Function<Values, Lookup> source(YamlNode source, StepCompiler compiler) {
    if (isJson(source)) {
      JsonPathTemplate path = JsonPathTemplate.of(jsonPath(source), compiler.scope());
      Function<List<JsonNode>, Lookup> lookup = Lookup.jsonTemplate(path.pieces());
      return values -> lookup.apply(path.bind(values));
    }
    Lookup lookup = lookup(source, compiler);
    return values -> lookup;
  }

  private static YamlNode jsonPath(YamlNode source) {
    for (String other : List.of("css", "attr", "regex", "header", "decode")) {
      source.atMostOneOf("json", other);
    }
    return source.find("json").orElse(source);
  }

  private static boolean isJson(YamlNode source) {
    return source instanceof YamlNode.Scalar || source.has("json");
  }

  private static Lookup lookup(YamlNode source, StepCompiler compiler) {
    Lookup lookup = undecoded(source, compiler);
    return source.has("decode") && compiler.constants().flag(source.get("decode"))
        ? lookup.decoded()
        : lookup;
  }

  private static Lookup undecoded(YamlNode source, StepCompiler compiler) {
    source.atMostOneOf("css", "regex");
    source.atMostOneOf("css", "header");
    if (source.has("header") && source.has("regex")) {
      return compile(source.get("header"), Lookup::header, compiler)
          .then(compile(source.get("regex"), Lookup::regex, compiler));
    } else if (source.has("css") || source.has("attr")) {
      String attribute = source.find("attr").map(compiler.constants()::text).orElse("");
      return compile(source.get("css"), selector -> Lookup.css(selector, attribute), compiler);
    }
    return source.has("header")
        ? compile(source.get("header"), Lookup::header, compiler)
        : compile(source.get("regex"), Lookup::regex, compiler);
  }

  private static Lookup compile(
      YamlNode node, Function<String, Lookup> kind, StepCompiler compiler) {
    return node.location().locateErrors(() -> kind.apply(compiler.constants().text(node)));
  }

  private static Extractor<Response> text(Lookup lookup) {
    return new Extractor<>(lookup.toString(), reply -> reply.find(lookup).map(ValueSource::from));
  }

  private static Optional<int[]> statuses(YamlNode step, String key, StepCompiler compiler) {
    return step.find(key)
        .flatMap(node -> node.find("status"))
        .map(list -> statuses(list, compiler));
  }

  private static int[] statuses(YamlNode list, StepCompiler compiler) {
    if (list.items().isEmpty()) {
      throw list.error("Give at least one status.");
    }
    return list.items().stream()
        .flatMapToInt(item -> compiler.constants().parse(item, ResponseChecks::statuses))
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
