package dev.proofload.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.console.BoundedHttpServer.Request;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * Admits only whoever has the printed link. The token is never a cookie, which a browser would hand
 * to every other port of this host, the target's included.
 */
final class AccessGuard {
  private final String token;
  private final int port;

  AccessGuard(int port) {
    byte[] random = new byte[16];
    new SecureRandom().nextBytes(random);
    this.token = HexFormat.of().formatHex(random);
    this.port = port;
  }

  String link() {
    return "http://127.0.0.1:" + port + "/?token=" + token;
  }

  Optional<ConsoleResponse> check(Request request) {
    String host = String.join(",", request.headers().getOrDefault("Host", List.of()));
    // Browsers leave the default port out of the Host header.
    String withPort = host.contains(":") ? host : host + ":80";
    if (!withPort.equals("127.0.0.1:" + port) && !withPort.equalsIgnoreCase("localhost:" + port)) {
      return forbidden("The console answers only as 127.0.0.1 or localhost, on port " + port + ".");
    }
    List<String> origins = request.headers().getOrDefault("Origin", List.of());
    if (!origins.stream().allMatch(("http://" + host)::equals)) {
      return forbidden("The console answers only its own page.");
    }
    String given = FormFields.of(request.uri().getRawQuery()).get("token");
    return MessageDigest.isEqual(token.getBytes(UTF_8), given.getBytes(UTF_8))
        ? Optional.empty()
        : forbidden("The token is missing or old. Open the link that Proofload printed.");
  }

  private static Optional<ConsoleResponse> forbidden(String why) {
    return Optional.of(ConsoleResponse.text(403, why));
  }
}
