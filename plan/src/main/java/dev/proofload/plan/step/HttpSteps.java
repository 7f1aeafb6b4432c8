package dev.proofload.plan.step;

import static dev.proofload.plan.model.Key.optional;
import static dev.proofload.plan.model.Key.required;
import static dev.proofload.plan.model.Shape.TEXT;
import static dev.proofload.plan.model.Shape.fields;

import dev.proofload.http.Http;
import dev.proofload.http.HttpOptions;
import dev.proofload.http.Request;
import dev.proofload.http.Response;
import dev.proofload.plan.Values;
import dev.proofload.plan.model.Key;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.value.Scope;
import dev.proofload.plan.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** Requests, alone or several at once. */
final class HttpSteps {
  private static final List<String> METHODS =
      List.of("get", "post", "put", "patch", "delete", "head", "options");
  private static final List<String> MARKS =
      Stream.concat(METHODS.stream(), Stream.of("url")).toList();

  private static final Shape.Fields FIELDS =
      fields(
              "request step",
              METHODS.stream()
                  .map(
                      method ->
                          optional(
                              method, TEXT, "The path or URL of a " + upper(method) + " request."))
                  .toArray(Key[]::new))
          .and(
              optional("url", TEXT, "The path or URL, with `method`."),
              optional("method", TEXT, "With `url`, any method. Default: GET."))
          .and(RequestTemplate.KEYS)
          .and(Bodies.KEYS)
          .and(
              optional("redirects", Shape.NUMBER, "How many to follow, in place of the plan's."),
              optional("expect", Replies.CONDITIONS, "What the response must be."),
              optional(
                  "until",
                  Replies.CONDITIONS.titled("until").and(Checks.POLLING),
                  "Repeats the request until this holds."),
              optional(
                  "save",
                  Shape.named(Replies.SOURCE),
                  "Names for parts of the response: a JSONPath, or another source."));

  static final StepKind REQUEST = new StepKind(MARKS, FIELDS, HttpSteps::request);

  static final StepKind PARALLEL =
      StepKind.of(
          fields(
              "parallel step",
              required(
                  "parallel",
                  Shape.listOf(
                      new Shape.OneOf("request", () -> List.of(new Shape.Kind(MARKS, FIELDS)))),
                  "Up to 100 requests that are sent at once."),
              optional("name", TEXT, "Also times them together, as a group.")),
          HttpSteps::parallel);

  private record Exchange(RequestTemplate request, String defaultName, Checks<Response> checks) {}

  private HttpSteps() {}

  private static Exchange exchange(Node node, Steps steps) {
    String mark = MARKS.stream().filter(node::has).findFirst().orElseThrow();
    METHODS.forEach(key -> node.atMostOneOf(key, "method"));
    String method =
        upper(
            node.find("method")
                .map(steps.fixed()::shown)
                .orElse(mark.equals("url") ? "get" : mark));
    RequestTemplate request = new RequestTemplate(method, node.get(mark), node, steps);
    Bodies.of(node, steps).forEach(request::add);
    if (node.has("redirects")) {
      int most = steps.fixed().whole(node.get("redirects"));
      node.get("redirects").place().blame(() -> HttpOptions.defaults().redirects(most));
      request.add((values, it) -> it.redirects(most));
    }
    return new Exchange(
        request, method + " " + request.defaultName, Replies.checks(node, steps, request));
  }

  private static Step request(Node node, Steps steps) {
    Exchange exchange = exchange(node, steps);
    RequestTemplate request = exchange.request();
    return request.prepared(
        exchange
            .checks()
            .step(
                node,
                steps,
                exchange.defaultName(),
                (values, name, judge) -> request.fill(values, name).check(judge).send()));
  }

  private static Step parallel(Node node, Steps steps) {
    List<Function<Values, Request>> requests = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (Node item : node.items("parallel")) {
      if (item.has("until")) {
        throw item.get("until").mistake("A request that polls cannot be in 'parallel'.");
      }
      Scope own = steps.scope().branch(); // None can use what another saves.
      Exchange one = exchange(item, steps.in(own));
      String name = steps.name(item, one.defaultName());
      names.add(name);
      requests.add(
          values ->
              one.request().fill(values, name).check(reply -> one.checks().accept(values, reply)));
    }
    if (requests.isEmpty() || requests.size() > 100) {
      throw node.get("parallel").mistake("Give 1 to 100 requests.");
    }
    steps.scope().declareSavesIn(node);
    String base = steps.http().base();
    Step all =
        Step.of(
                values ->
                    Http.of(values.user(), base)
                        .all(requests.stream().map(one -> one.apply(values)).toList()))
            .recording(names)
            .startingWith(user -> Http.of(user, base));
    return node.has("name") ? all.grouped(steps.name(node, "")) : all;
  }

  private static String upper(String method) {
    return method.toUpperCase(Locale.ROOT);
  }
}
