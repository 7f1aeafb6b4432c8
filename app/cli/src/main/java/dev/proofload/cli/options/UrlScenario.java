package dev.proofload.cli.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.Secrets;
import dev.proofload.User;
import dev.proofload.http.Http;
import dev.proofload.http.Request;
import dev.proofload.secrets.Redaction;
import dev.proofload.spi.KnownSteps;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.store.FileErrors;
import dev.proofload.store.PlanInputs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sends one request repeatedly. Each user builds it once. */
final class UrlScenario implements Scenario {
  private static final int MAX_BODY_BYTES = 100 << 20;

  /** A long, random path segment, such as a webhook's key. It is masked as a secret. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<=[^/]/)(?:\\p{XDigit}{32,}|(?=[^/]*[a-z])(?=[^/]*[A-Z])(?=[^/]*\\d)(?=[^/]*\\p{Alnum}{16})[\\w:-]{20,})(?=/|$)");

  private final Function<User, Request> build;
  private @Nullable Request request;

  private UrlScenario(Function<User, Request> build) {
    this.build = build;
  }

  static Plan plan(
      String method, String url, Map<String, Optional<String>> headers, List<String> data) {
    String address = Http.checkUrl(url);
    List<String> tokens = TOKEN.matcher(address).results().map(MatchResult::group).toList();
    Secrets inPath = found -> tokens.forEach(token -> found.accept("token", token));
    String title = method + " " + Redaction.ofSecrets(address, inPath);
    byte[] body = body(data);
    boolean typed = headers.keySet().stream().anyMatch("Content-Type"::equalsIgnoreCase);
    Function<User, Request> build =
        user -> {
          ProtocolContext.of(user).addSecrets(inPath);
          // The URL is passed as the base, not as a template, so its braces are sent unchanged.
          Request request = Http.of(user, url).request(method, "");
          headers.forEach((name, value) -> value.ifPresent(text -> request.header(name, text)));
          if (!data.isEmpty()) {
            request.body(body);
            if (!typed) {
              request.header("Content-Type", "application/x-www-form-urlencoded");
            }
          }
          return ProtocolContext.of(user).tracing() ? request : request.discardBody();
        };
    return Plan.of("request", () -> new UrlScenario(build), Load.byDefault())
        .using(new KnownSteps(step -> step.startsWith(method + " ")))
        .describedAs(title, "");
  }

  @Override
  public void start(User user) {
    request = build.apply(user);
  }

  @Override
  public void run(User user) {
    Objects.requireNonNull(request).send();
  }

  /** Several parts are joined as the fields of a form. */
  private static byte[] body(List<String> data) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    for (String part : data) {
      if (body.size() > 0) {
        body.write('&');
      }
      body.writeBytes(part.startsWith("@") ? read(part.substring(1)) : part.getBytes(UTF_8));
    }
    return body.toByteArray();
  }

  private static byte[] read(String file) {
    try (InputStream in =
        file.equals("-") ? System.in : Files.newInputStream(PlanInputs.file(Path.of(file)))) {
      byte[] bytes = in.readNBytes(MAX_BODY_BYTES + 1);
      if (bytes.length > MAX_BODY_BYTES) {
        throw new BadInput(file + " is over the 100 MiB that -d takes. Send it from a scenario.");
      }
      return bytes;
    } catch (IOException e) {
      throw new BadInput("Cannot read the body in %s: %s.".formatted(file, FileErrors.of(e)), e);
    }
  }
}
