package dev.proofload.testkit;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A throw-away authority, and PEM certificates that it has signed, made by OpenSSL. */
public record Certificates(Path folder) {
  /** Makes them in a folder. The server's is for {@code localhost} and {@code 127.0.0.1}. */
  public static Certificates create(Path folder) {
    return create(folder, "P-256");
  }

  /** The same, with keys on another curve, such as {@code P-521} or {@code ed25519}. */
  public static Certificates create(Path folder, String curve) {
    String key = curve.startsWith("P-") ? "ec -pkeyopt ec_paramgen_curve:" + curve : curve;
    Certificates made = new Certificates(folder.toAbsolutePath());
    made.issue("ca", key, "");
    String signed = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE";
    made.issue("server", key, signed + " -addext subjectAltName=DNS:localhost,IP:127.0.0.1");
    made.issue("client", key, signed);
    return made;
  }

  public Path ca() {
    return folder.resolve("ca.pem");
  }

  public Path serverCert() {
    return folder.resolve("server.pem");
  }

  public Path serverKey() {
    return folder.resolve("server.key");
  }

  /** Its subject is {@code CN=client}. */
  public Path clientCert() {
    return folder.resolve("client.pem");
  }

  public Path clientKey() {
    return folder.resolve("client.key");
  }

  private void issue(String name, String key, String signing) {
    String arguments =
        "req -x509 -nodes -days 2 -newkey "
            + key
            + " -subj /CN=%1$s -keyout %1$s.key -out %1$s.pem %2$s".formatted(name, signing);
    List<String> command = new ArrayList<>(List.of(arguments.strip().split(" ", -1)));
    command.addFirst(Programs.require("openssl").toString());
    Programs.run(folder, command);
  }
}
