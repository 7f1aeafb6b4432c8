package dev.proofload.http.yaml;

import static dev.proofload.plan.model.PlanKey.optional;
import static dev.proofload.plan.model.PlanKey.required;
import static dev.proofload.plan.model.Shape.TEXT;
import static dev.proofload.plan.model.Shape.fields;

import dev.proofload.http.Http;
import dev.proofload.http.HttpOptions;
import dev.proofload.http.Request;
import dev.proofload.http.Response;
import dev.proofload.plan.Values;
import dev.proofload.plan.model.PlanKey;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.spi.CompiledStep;
import dev.proofload.plan.spi.StepChecks;
import dev.proofload.plan.spi.StepCompiler;
import dev.proofload.plan.spi.StepKind;
import dev.proofload.plan.value.VariableScope;
import dev.proofload.plan.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** Requests, alone or several at once. */
final class HttpSteps {
  private static final List<String> METHODS =
      List.of("get", "post", "put", "patch", "delete", "head", "options");
  private static final List<String> MARKER_KEYS =
      Stream.concat(METHODS.stream(), Stream.of("url")).toList();

  private static final Shape.Fields FIELDS =
      fields(
              "request step",
              METHODS.stream()
                  .map(
                      method ->
                          optional(
                              method, TEXT, "The path or URL of a " + upper(method) + " request."))
                  .toArray(PlanKey[]::new))
          .and(
              optional("url", TEXT, "The path or URL, with `method`."),
              optional("method", TEXT, "With `url`, any method. Default: GET."))
          .and(RequestTemplate.KEYS)
          .and(RequestBodies.KEYS)
          .and(
              optional("redirects", Shape.NUMBER, "How many to follow, in place of the plan's."),
              optional("expect", ResponseChecks.CONDITIONS, "What the response must be."),
              optional(
                  "until",
                  ResponseChecks.CONDITIONS.titled("until").and(StepChecks.POLLING_KEYS),
                  "Repeats the request until this holds."),
              optional(
                  "save",
                  Shape.named(ResponseChecks.SOURCE),
                  "Names for parts of the response: a JSONPath, or another source."));

  static final StepKind REQUEST = new StepKind(MARKER_KEYS, FIELDS, HttpSteps::request);

  static final StepKind PARALLEL =
      StepKind.of(
          fields(
              "parallel step",
              required(
                  "parallel",
                  Shape.listOf(
                      new Shape.OneOf(
                          "request", () -> List.of(new Shape.Variant(MARKER_KEYS, FIELDS)))),
                  "Up to 100 requests that are sent at once."),
              optional("name", TEXT, "Also times them together, as a group.")),
          HttpSteps::parallel);

  private record CompiledRequest(
      RequestTemplate request, String defaultName, StepChecks<Response> checks) {}

  private HttpSteps() {}

  private static CompiledRequest compileRequest(YamlNode node, StepCompiler compiler) {
    String markerKey = MARKER_KEYS.stream().filter(node::has).findFirst().orElseThrow();
    METHODS.forEach(key -> node.atMostOneOf(key, "method"));
    String method =
        upper(
            node.find("method")
                .map(compiler.constants()::nonSecretText)
                .orElse(markerKey.equals("url") ? "get" : markerKey));
    RequestTemplate request = new RequestTemplate(method, node.get(markerKey), node, compiler);
    RequestBodies.of(node, compiler).forEach(request::add);
    if (node.has("redirects")) {
      int most = compiler.constants().integer(node.get("redirects"));
      node.get("redirects").location().locateErrors(() -> HttpOptions.defaults().redirects(most));
      request.add((values, it) -> it.redirects(most));
    }
    return new CompiledRequest(
        request,
        method + " " + request.defaultName,
        ResponseChecks.checks(node, compiler, request));
  }

  private static CompiledStep request(YamlNode node, StepCompiler compiler) {
    CompiledRequest compiled = compileRequest(node, compiler);
    RequestTemplate request = compiled.request();
    return request.withSessionOpened(
        compiled
            .checks()
            .step(
                node,
                compiler,
                compiled.defaultName(),
                (values, name, check) -> request.fill(values, name).check(check).send()));
  }

  private static CompiledStep parallel(YamlNode node, StepCompiler compiler) {
    List<Function<Values, Request>> requests = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (YamlNode item : node.items("parallel")) {
      if (item.has("until")) {
        throw item.get("until").error("A request that polls cannot be in 'parallel'.");
      }
      VariableScope own = compiler.scope().branch(); // None can use what another saves.
      CompiledRequest one = compileRequest(item, compiler.withScope(own));
      String name = compiler.name(item, one.defaultName());
      names.add(name);
      requests.add(
          values ->
              one.request().fill(values, name).check(reply -> one.checks().accept(values, reply)));
    }
    if (requests.isEmpty() || requests.size() > 100) {
      throw node.get("parallel").error("Give 1 to 100 requests.");
    }
    compiler.scope().declareSavesIn(node);
    String base = HttpSettings.of(compiler).base();
    CompiledStep all =
        CompiledStep.of(
                values ->
                    Http.of(values.user(), base)
                        .all(requests.stream().map(one -> one.apply(values)).toList()))
            .withStepNames(names)
            .onUserStart(user -> Http.of(user, base));
    return node.has("name") ? all.grouped(compiler.name(node, "")) : all;
  }

  private static String upper(String method) {
    return method.toUpperCase(Locale.ROOT);
  }
}
