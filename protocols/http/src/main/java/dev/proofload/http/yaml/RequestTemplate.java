package dev.proofload.http.yaml;

import static dev.proofload.plan.model.PlanKey.optional;

import dev.proofload.http.Http;
import dev.proofload.http.HttpOptions;
import dev.proofload.http.Request;
import dev.proofload.plan.Values;
import dev.proofload.plan.model.PlanKey;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.spi.CompiledStep;
import dev.proofload.plan.spi.StepCompiler;
import dev.proofload.plan.value.ValueSource;
import dev.proofload.plan.value.VariableScope;
import dev.proofload.plan.yaml.YamlNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** A request, compiled once, that each user fills with its own values. */
final class RequestTemplate {
  static final PlanKey[] KEYS = {
    optional("name", Shape.TEXT, "The step's name. Default: its method and path."),
    optional("query", Shape.data(Shape.listOf(Shape.TEXT)), "Parameters added to the URL."),
    optional("headers", Shape.data(Shape.TEXT), "In place of the plan's headers of those names."),
    optional("auth", HttpSettings.AUTH, "In place of the plan's."),
    optional("timeout", Shape.TIME, "In place of the plan's.")
  };

  /** Sets one part of a request, such as a header. */
  interface RequestSetter extends BiConsumer<Values, Request> {}

  final String defaultName;
  private final String method;
  private final String base;
  private final UrlTemplate url;
  private final List<RequestSetter> setters = new ArrayList<>();
  private final List<RequestSetter> planSetters = new ArrayList<>();

  RequestTemplate(String method, YamlNode target, YamlNode step, StepCompiler compiler) {
    VariableScope scope = compiler.scope();
    this.method = method;
    base = HttpSettings.of(compiler).base();
    url = new UrlTemplate(target, scope, base);
    defaultName = UrlTemplate.name(target);
    for (YamlNode.Entry entry : step.entries("query")) {
      for (YamlNode item : entry.value().items()) {
        ValueSource value = scope.value(item);
        setters.add((values, request) -> request.query(entry.name(), value.text(values)));
      }
    }
    step.entries("headers").forEach(entry -> setters.add(header(entry, scope)));
    step.find("auth").ifPresent(auth -> setters.add(auth(auth, scope)));
    Duration timeout = step.find("timeout").map(compiler.constants()::duration).orElse(null);
    if (timeout != null) {
      if (timeout.isZero()) {
        throw step.get("timeout").error("A timeout of 0 would fail every request.");
      }
      setters.add((values, request) -> request.timeout(timeout));
    }

    // A step that comes before the login has no token to send.
    for (YamlNode.Entry entry : HttpSettings.of(compiler).dynamicHeaders()) {
      if (!overrides(step, entry.name()) && !scope.awaitsSave(entry.value())) {
        planSetters.add(header(entry, scope));
      }
    }
    HttpSettings.of(compiler)
        .dynamicAuth()
        .filter(auth -> !overrides(step, "Authorization") && !scope.awaitsSave(auth))
        .ifPresent(auth -> planSetters.add(auth(auth, scope)));
  }

  void add(RequestSetter filler) {
    setters.add(filler);
  }

  Request fill(Values values, String name) {
    return CompiledStep.buildOrFail(values, name, () -> fill(values).named(name));
  }

  private Request fill(Values values) {
    String template = url.template(values);
    Request request = Http.of(values.user(), base).request(method, template, url.values(values));
    for (RequestSetter filler : setters) {
      filler.accept(values, request);
    }
    if (!planSetters.isEmpty() && url.isBaseOrigin(template)) {
      planSetters.forEach(filler -> filler.accept(values, request));
    }
    return request;
  }

  /** The step, with the user's session opened before any load. */
  CompiledStep withSessionOpened(CompiledStep step) {
    return step.onUserStart(user -> Http.of(user, base));
  }

  private static boolean overrides(YamlNode step, String header) {
    return (step.has("auth") && header.equalsIgnoreCase("Authorization"))
        || step.entries("headers").stream().anyMatch(own -> own.name().equalsIgnoreCase(header));
  }

  private static RequestSetter header(YamlNode.Entry entry, VariableScope scope) {
    ValueSource value = scope.value(entry.value());
    String known = value instanceof ValueSource.Constant fixed ? fixed.value().toString() : "";
    entry.key().location().locateErrors(() -> HttpOptions.defaults().header(entry.name(), known));
    return (values, request) -> request.header(entry.name(), value.text(values));
  }

  private static RequestSetter auth(YamlNode auth, VariableScope scope) {
    auth.atMostOneOf("basic", "bearer");
    if (auth.has("bearer")) {
      ValueSource token = scope.value(auth.get("bearer"));
      return (values, request) -> request.bearer(token.text(values));
    }
    ValueSource user = scope.value(auth.get("basic").get("user"));
    ValueSource password = scope.value(auth.get("basic").get("password"));
    return (values, request) -> request.basicAuth(user.text(values), password.text(values));
  }
}
