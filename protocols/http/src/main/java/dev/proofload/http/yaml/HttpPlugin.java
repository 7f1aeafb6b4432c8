package dev.proofload.http.yaml;

import static dev.proofload.plan.model.PlanKey.optional;
import static dev.proofload.plan.model.Shape.TEXT;

import dev.proofload.Failure;
import dev.proofload.http.Http;
import dev.proofload.http.message.PercentEncoding;
import dev.proofload.plan.model.PlanKey;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.spi.PlanPlugin;
import dev.proofload.plan.spi.PluginSettings;
import dev.proofload.plan.spi.StepKind;
import dev.proofload.plan.value.PlanConstants;
import dev.proofload.plan.value.ValueSource;
import dev.proofload.plan.yaml.YamlNode;
import dev.proofload.text.Text;
import java.util.List;
import java.util.Optional;

/** Adds requests, WebSockets and server-sent events to YAML plans. */
public final class HttpPlugin implements PlanPlugin {
  private static final String COOKIE_PREFIX = "cookie.";

  /** For the service loader. */
  public HttpPlugin() {}

  @Override
  public List<StepKind> steps() {
    return List.of(
        HttpSteps.REQUEST, HttpSteps.PARALLEL, StreamSteps.WEBSOCKET, StreamSteps.EVENTS);
  }

  @Override
  public List<PlanKey> keys() {
    return List.of(
        optional("base", TEXT, "The URL that paths are relative to."),
        optional(
            "headers", Shape.data(TEXT), "Sent with every request, unless a step has its own."),
        optional(
            "auth",
            HttpSettings.PLAN_AUTH,
            "How every request logs in, unless a step has its own."),
        optional("http", HttpSettings.SHAPE, "Timeouts, TLS, proxies and connections."));
  }

  @Override
  public PluginSettings read(YamlNode plan, PlanConstants constants) {
    return new HttpSettings(plan, constants);
  }

  @Override
  public Optional<ValueSource> placeholder(String name) {
    return name.startsWith(COOKIE_PREFIX)
        ? Optional.of(cookie(name.substring(COOKIE_PREFIX.length())))
        : Optional.empty();
  }

  /** Decoded, as a page's script has it when it copies a CSRF cookie into a header. */
  private static ValueSource cookie(String name) {
    return values ->
        Http.of(values.user(), values.user().setting("base", ""))
            .cookie(name)
            .map(
                value ->
                    values.conceal(
                        COOKIE_PREFIX + name,
                        PercentEncoding.decode(PercentEncoding.encodeUrl(value))))
            .orElseThrow(
                () -> new Failure("no cookie", "No reply has set the cookie " + Text.plain(name)));
  }
}
