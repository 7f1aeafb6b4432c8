package dev.proofload.plan.step;

import static dev.proofload.plan.model.Key.optional;

import dev.proofload.http.Http;
import dev.proofload.http.HttpOptions;
import dev.proofload.http.Request;
import dev.proofload.plan.Values;
import dev.proofload.plan.model.Key;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.value.Scope;
import dev.proofload.plan.value.Value;
import dev.proofload.plan.yaml.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** A request, compiled once, that each user fills with its own values. */
final class RequestTemplate {
  static final Key[] KEYS = {
    optional("name", Shape.TEXT, "The step's name. Default: its method and path."),
    optional("query", Shape.data(Shape.listOf(Shape.TEXT)), "Parameters added to the URL."),
    optional("headers", Shape.data(Shape.TEXT), "In place of the plan's headers of those names."),
    optional("auth", HttpSettings.AUTH, "In place of the plan's."),
    optional("timeout", Shape.TIME, "In place of the plan's.")
  };

  /** Puts one thing on a request. */
  interface Filler extends BiConsumer<Values, Request> {}

  final String defaultName;
  private final String method;
  private final String base;
  private final UrlTemplate url;
  private final List<Filler> fillers = new ArrayList<>();
  private final List<Filler> fromPlan = new ArrayList<>();

  RequestTemplate(String method, Node target, Node step, Steps steps) {
    Scope scope = steps.scope();
    this.method = method;
    base = steps.http().base();
    url = new UrlTemplate(target, scope, base);
    defaultName = UrlTemplate.name(target);
    for (Node.Entry entry : step.entries("query")) {
      for (Node item : entry.value().items()) {
        Value value = scope.value(item);
        fillers.add((values, request) -> request.query(entry.name(), value.text(values)));
      }
    }
    step.entries("headers").forEach(entry -> fillers.add(header(entry, scope)));
    step.find("auth").ifPresent(auth -> fillers.add(auth(auth, scope)));
    Duration timeout = step.find("timeout").map(steps.fixed()::time).orElse(null);
    if (timeout != null) {
      if (timeout.isZero()) {
        throw step.get("timeout").mistake("A timeout of 0 would fail every request.");
      }
      fillers.add((values, request) -> request.timeout(timeout));
    }

    // A step that comes before the login has no token to send.
    for (Node.Entry entry : steps.http().varyingHeaders()) {
      if (!overrides(step, entry.name()) && !scope.awaitsSave(entry.value())) {
        fromPlan.add(header(entry, scope));
      }
    }
    steps
        .http()
        .varyingAuth()
        .filter(auth -> !overrides(step, "Authorization") && !scope.awaitsSave(auth))
        .ifPresent(auth -> fromPlan.add(auth(auth, scope)));
  }

  void add(Filler filler) {
    fillers.add(filler);
  }

  Request fill(Values values, String name) {
    return Step.filling(values, name, () -> fill(values).named(name));
  }

  private Request fill(Values values) {
    String template = url.template(values);
    Request request = Http.of(values.user(), base).request(method, template, url.values(values));
    for (Filler filler : fillers) {
      filler.accept(values, request);
    }
    if (!fromPlan.isEmpty() && url.isHome(template)) {
      fromPlan.forEach(filler -> filler.accept(values, request));
    }
    return request;
  }

  /** The step, with the user's session opened before any load. */
  Step prepared(Step step) {
    return step.startingWith(user -> Http.of(user, base));
  }

  private static boolean overrides(Node step, String header) {
    return (step.has("auth") && header.equalsIgnoreCase("Authorization"))
        || step.entries("headers").stream().anyMatch(own -> own.name().equalsIgnoreCase(header));
  }

  private static Filler header(Node.Entry entry, Scope scope) {
    Value value = scope.value(entry.value());
    String known = value instanceof Value.Fixed fixed ? fixed.value().toString() : "";
    entry.key().place().blame(() -> HttpOptions.defaults().header(entry.name(), known));
    return (values, request) -> request.header(entry.name(), value.text(values));
  }

  private static Filler auth(Node auth, Scope scope) {
    auth.atMostOneOf("basic", "bearer");
    if (auth.has("bearer")) {
      Value token = scope.value(auth.get("bearer"));
      return (values, request) -> request.bearer(token.text(values));
    }
    Value user = scope.value(auth.get("basic").get("user"));
    Value password = scope.value(auth.get("basic").get("password"));
    return (values, request) -> request.basicAuth(user.text(values), password.text(values));
  }
}
