package dev.proofload.cli.options;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.http.HttpOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** The flags that curl has. All but the method and the body apply to any target's requests. */
final class HttpFlags {
  @Option(
      names = {"-X", "--request"},
      paramLabel = "METHOD",
      description = "A URL's method (default GET, or POST with -d).")
  @Nullable String method;

  @Option(
      names = {"-d", "--data"},
      paramLabel = "BODY",
      description = "A URL's body, or @FILE. A form, unless -H gives a Content-Type.")
  List<String> data = new ArrayList<>();

  @Option(
      names = {"-H", "--header"},
      paramLabel = "HEADER",
      description = "As in 'Accept: application/json'. Repeats.")
  List<String> headers = new ArrayList<>();

  @Option(names = "-u", paramLabel = "USER:PASSWORD", description = "Basic authentication.")
  @Nullable String login;

  @ArgGroup(validate = false)
  ServerTrustOptions trust = new ServerTrustOptions();

  @Option(names = "--cert", paramLabel = "PEM", description = "A client certificate.")
  @Nullable Path cert;

  @Option(names = "--key", paramLabel = "PEM", description = "Its key, if in a file of its own.")
  @Nullable Path key;

  @Option(names = "--pass", paramLabel = "PASSWORD", description = "For an encrypted key.")
  String pass = "";

  @Option(names = "--http2", description = "HTTP/2: offered over TLS, and assumed without.")
  boolean http2;

  @Option(
      names = "--http2-connections",
      paramLabel = "N",
      description = "HTTP/2, with N connections for all users to share.")
  @Nullable Integer http2Connections;

  @Option(names = "--compressed", description = "Asks for compressed replies.")
  boolean compressed;

  @Option(
      names = {"-x", "--proxy"},
      paramLabel = "URL",
      description = "An http:// or socks5:// proxy.")
  @Nullable String proxy;

  @Option(
      names = "--resolve",
      paramLabel = "ENTRY",
      description = "HOST:PORT:ADDRESS gives a host a fixed address. Repeats.")
  List<String> resolve = new ArrayList<>();

  @Option(
      names = "--connect-to",
      paramLabel = "ENTRY",
      description = "HOST:PORT:TO_HOST:TO_PORT connects there instead. Repeats.")
  List<String> connectTo = new ArrayList<>();

  @Option(
      names = "--max-redirs",
      paramLabel = "N",
      description = "Redirects to follow (default 10).")
  @Nullable Integer redirects;

  @Option(names = "--timeout", paramLabel = "TIME", description = "For each request (default 30s).")
  @Nullable Duration timeout;

  Plan planFor(String url) {
    // As in curl, -u wins over a login in the URL.
    String target = login == null ? url : url.replaceFirst("^([^/]*//)[^/?#]*@", "$1");
    return UrlScenario.plan(
        Objects.requireNonNullElse(method, data.isEmpty() ? "GET" : "POST"),
        target,
        parsedHeaders(),
        data);
  }

  void rejectRequestFlags() {
    if (method != null || !data.isEmpty()) {
      throw new BadInput("-X and -d are only for a URL. A scenario makes its own requests.");
    }
  }

  Plan applyTo(Plan plan) {
    HttpOptions options = plan.option(HttpOptions.class).orElseGet(HttpOptions::defaults);
    options = compressed ? options.compressed() : options;
    if (login != null) {
      String[] parts = login.split(":", 2);
      if (parts.length < 2) {
        throw new BadInput("-u has no password. Write USER:PASSWORD, or USER: for an empty one.");
      }
      options = options.basicAuth(parts[0], parts[1]);
    }
    for (var field : parsedHeaders().entrySet()) {
      options =
          field.getValue().isPresent()
              ? options.header(field.getKey(), field.getValue().get())
              : options.withoutHeader(field.getKey());
    }
    if ((key != null || !pass.isEmpty()) && cert == null) {
      throw new BadInput(
          (key == null ? "--pass opens" : "--key is")
              + " the key of a client certificate. Add --cert.");
    }
    options = http2 ? options.http2(true) : options;
    options = http2Connections == null ? options : options.http2Connections(http2Connections);
    options = trust.insecure() ? options.insecure(true) : options;
    options = trust.cacert().map(options::cacert).orElse(options);
    options =
        cert == null ? options : options.cert(cert, Objects.requireNonNullElse(key, cert), pass);
    options = proxy == null ? options : options.proxy(proxy);
    options = options.resolve(resolve.toArray(String[]::new));
    options = options.connectTo(connectTo.toArray(String[]::new));
    options = redirects == null ? options : options.redirects(redirects);
    return plan.using(timeout == null ? options : options.timeout(timeout));
  }

  /** The headers of -H, with the values of one name joined. A removed one has no value. */
  private Map<String, Optional<String>> parsedHeaders() {
    Map<String, Optional<String>> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String header : headers) {
      // As in curl, 'Name:' removes a header and 'Name;' sends it empty.
      boolean empty = !header.contains(":") && header.endsWith(";");
      String[] parts = header.split(empty ? ";$" : ":", 2);
      if (parts.length < 2) {
        // Not quoted, since it may be a token.
        throw new BadInput("A header given with -H has no colon. Write it as 'Name: value'.");
      }
      String name = parts[0].strip();
      String value = parts[1].strip();
      String separator = name.equalsIgnoreCase("Cookie") ? "; " : ", ";
      if (value.isEmpty() && !empty) {
        fields.putIfAbsent(name, Optional.empty());
      } else {
        Optional<String> earlier = fields.getOrDefault(name, Optional.empty());
        fields.put(name, Optional.of(earlier.map(all -> all + separator).orElse("") + value));
      }
    }
    return fields;
  }
}
