package dev.proofload.http.yaml;

import static dev.proofload.plan.model.PlanKey.optional;
import static dev.proofload.plan.model.PlanKey.required;
import static dev.proofload.plan.model.Shape.FILE;
import static dev.proofload.plan.model.Shape.FLAG;
import static dev.proofload.plan.model.Shape.SECRET;
import static dev.proofload.plan.model.Shape.TEXT;
import static dev.proofload.plan.model.Shape.fields;

import dev.proofload.Plan;
import dev.proofload.http.Http;
import dev.proofload.http.HttpOptions;
import dev.proofload.http.OAuth2;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.spi.PluginSettings;
import dev.proofload.plan.spi.StepCompiler;
import dev.proofload.plan.value.PlanConstants;
import dev.proofload.plan.yaml.YamlNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * What a plan says about all of its requests: {@code base}, {@code headers}, {@code auth}, {@code
 * http}.
 */
final class HttpSettings implements PluginSettings {
  static final Shape.Fields AUTH =
      fields(
          "auth",
          optional(
              "basic",
              fields(
                  "basic",
                  required("user", TEXT, "The user."),
                  required("password", SECRET, "The password.")),
              "HTTP basic authentication."),
          optional("bearer", SECRET, "A bearer token."));

  private static final Shape OAUTH2 =
      fields(
          "oauth2",
          required("token_url", TEXT, "Where tokens come from: a path or a URL."),
          required("client_id", TEXT, "The client."),
          optional("client_secret", SECRET, "Its secret."),
          optional("scope", TEXT, "The scopes to ask for."),
          optional("user", TEXT, "With `password`, makes it the password grant."),
          optional("password", SECRET, "The user's password."),
          optional(
              "parameters",
              Shape.data(TEXT),
              "More fields of the token request, such as `audience`."));

  static final Shape PLAN_AUTH =
      AUTH.titled("plan auth")
          .and(optional("oauth2", OAUTH2, "One token for all users, renewed before it expires."));

  static final Shape SHAPE =
      fields(
          "http",
          optional("timeout", Shape.TIME, "For a whole request. Default: 30s."),
          optional("redirects", Shape.NUMBER, "How many to follow. Default: 10."),
          optional("http2", FLAG, "Offers HTTP/2 over TLS, and assumes it without."),
          optional(
              "http2_connections",
              Shape.NUMBER,
              "Uses HTTP/2, with this many connections for all users to share."),
          optional("compressed", FLAG, "Asks for gzip, brotli or zstd."),
          optional("cookies", FLAG, "Whether each user keeps its cookies. Default: true."),
          optional(
              "new_connection_per_iteration", FLAG, "Connects afresh, as a new visitor would."),
          optional(
              "new_cookies_per_iteration",
              FLAG,
              "Begins each iteration with no cookies, even those from `start`."),
          optional(
              "max_body",
              Shape.NUMBER,
              "The largest body that can be read, in bytes. Default: 10 MiB."),
          optional("proxy", TEXT, "`http://[user:password@]host:port`, or `socks5://…`."),
          optional(
              "resolve",
              Shape.listOf(TEXT),
              "Fixed addresses for hosts, each as `HOST:PORT:ADDRESS`."),
          optional(
              "connect_to",
              Shape.listOf(TEXT),
              "Other servers to connect to, each as `HOST:PORT:TO_HOST:TO_PORT`."),
          optional("insecure", FLAG, "Accepts any server certificate."),
          optional("cacert", FILE, "Certificates to trust, in PEM."),
          optional("cert", FILE, "A client certificate, in PEM."),
          optional("key", FILE, "Its private key. Default: the `cert` file."),
          optional("key_password", SECRET, "For an encrypted key."));

  private final YamlNode plan;
  private final PlanConstants constants;
  private final String base;
  private final List<YamlNode.Entry> dynamicHeaders = new ArrayList<>();
  private final HostSettings hosts;
  private HttpOptions options = HttpOptions.defaults();

  /** Reads the plan's top level. */
  HttpSettings(YamlNode plan, PlanConstants constants) {
    this.plan = plan;
    this.constants = constants;
    hosts = new HostSettings(plan, constants);
    base = readBase();
    plan.find("http").ifPresent(this::readOptions);
    for (YamlNode.Entry header : plan.entries("headers")) {
      if (constants.isConstant(header.value())) {
        change(header.value(), value -> options.header(header.name(), constants.text(value)));
      } else {
        dynamicHeaders.add(header);
      }
    }
    plan.find("auth").ifPresent(this::readAuth);
  }

  static HttpSettings of(StepCompiler compiler) {
    return compiler.settings(HttpSettings.class);
  }

  /** The URL that paths are relative to, or nothing. */
  String base() {
    return base;
  }

  /** The plan's headers that differ by user or by request, which each step adds for itself. */
  List<YamlNode.Entry> dynamicHeaders() {
    return dynamicHeaders;
  }

  Optional<YamlNode> dynamicAuth() {
    return plan.find("auth").filter(auth -> !auth.has("oauth2") && !constants.isConstant(auth));
  }

  List<YamlNode.Entry> headers() {
    return plan.entries("headers");
  }

  /** Java branches find the same session through the setting {@code base}. */
  @Override
  public Plan applyTo(Plan whole) {
    hosts.checkHosts(constants.given());
    return (base.isEmpty() ? whole : whole.set("base", base)).using(options);
  }

  @Override
  public Set<String> settingsUsed(Set<String> found) {
    return hosts.settingsUsed(found);
  }

  private String readBase() {
    Optional<String> setting = Optional.ofNullable(constants.settings().get("base"));
    Optional<YamlNode> written = plan.find("base");
    if (written.isEmpty() || (setting.isPresent() && !written.get().text().contains("${"))) {
      setting.ifPresent(Http::checkUrl);
      return setting.orElse("");
    }
    String url = constants.text(written.get());
    written.get().location().locateErrors(() -> Http.checkUrl(url));
    return url;
  }

  private void readOptions(YamlNode http) {
    change(http, "timeout", value -> options.timeout(constants.duration(value)));
    change(http, "redirects", value -> options.redirects(constants.integer(value)));
    change(http, "http2", value -> options.http2(constants.flag(value)));
    change(http, "http2_connections", value -> options.http2Connections(constants.integer(value)));
    change(http, "compressed", value -> constants.flag(value) ? options.compressed() : options);
    change(http, "cookies", value -> options.cookies(constants.flag(value)));
    change(
        http,
        "new_connection_per_iteration",
        value -> options.newConnectionPerIteration(constants.flag(value)));
    change(
        http,
        "new_cookies_per_iteration",
        value -> options.newCookiesPerIteration(constants.flag(value)));
    change(http, "max_body", value -> options.maxBody(constants.integer(value)));
    change(http, "proxy", value -> options.proxy(constants.text(value)));
    for (YamlNode entry : http.items("resolve")) {
      change(entry, value -> options.resolve(constants.text(value)));
    }
    // The first entry that matches applies, and a later call comes first.
    for (YamlNode entry : http.items("connect_to").reversed()) {
      change(entry, value -> options.connectTo(constants.text(value)));
    }
    change(http, "insecure", value -> options.insecure(constants.flag(value)));
    change(http, "cacert", value -> options.cacert(constants.file(value)));
    if (http.has("cert") || http.has("key") || http.has("key_password")) {
      String password = http.find("key_password").map(constants::text).orElse("");
      Path key = constants.file(http.find("key").orElseGet(() -> http.get("cert")));
      change(http.get("cert"), value -> options.cert(constants.file(value), key, password));
    }
  }

  private void readAuth(YamlNode auth) {
    auth.atMostOneOf("basic", "bearer", "oauth2");
    change(auth, "oauth2", value -> options.oauth2(oauth2(value)));
    if (constants.isConstant(auth)) {
      change(auth, "bearer", value -> options.bearer(constants.text(value)));
      change(
          auth, "basic", value -> options.basicAuth(text(value, "user"), text(value, "password")));
    }
  }

  private OAuth2 oauth2(YamlNode node) {
    String url = text(node, "token_url");
    OAuth2 grant =
        OAuth2.clientCredentials(
            url.startsWith("/") ? base.replaceFirst("/$", "") + url : url,
            text(node, "client_id"),
            node.find("client_secret").map(constants::text).orElse(""));
    if (node.has("user") || node.has("password")) {
      grant = grant.password(text(node, "user"), text(node, "password"));
    }
    for (YamlNode.Entry entry : node.entries("parameters")) {
      grant = grant.parameter(entry.name(), constants.text(entry.value()));
    }
    return node.find("scope").map(constants::text).map(grant::scope).orElse(grant);
  }

  private String text(YamlNode owner, String key) {
    return constants.text(owner.get(key));
  }

  private void change(YamlNode owner, String key, Function<YamlNode, HttpOptions> changed) {
    owner.find(key).ifPresent(value -> change(value, changed));
  }

  private void change(YamlNode value, Function<YamlNode, HttpOptions> changed) {
    options = value.location().locateErrors(() -> changed.apply(value));
  }
}
