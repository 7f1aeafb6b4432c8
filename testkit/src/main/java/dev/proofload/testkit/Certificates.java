package dev.proofload.testkit;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A throw-away authority, and PEM certificates that it has signed, made by OpenSSL. */
public record Certificates(Path folder) {
  /** Makes them in a folder. The server's is for {@code localhost} and {@code 127.0.0.1}. */
  public static Certificates create(Path folder) {
    Certificates made = new Certificates(folder.toAbsolutePath());
    made.issue("ca", "");
    String signed = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE";
    made.issue("server", signed + " -addext subjectAltName=DNS:localhost,IP:127.0.0.1");
    made.issue("client", signed);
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

  private void issue(String name, String signing) {
    String arguments =
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
            + " -subj /CN=%1$s -keyout %1$s.key -out %1$s.pem %2$s".formatted(name, signing);
    List<String> command = new ArrayList<>(List.of(arguments.strip().split(" ", -1)));
    command.addFirst(Programs.require("openssl").toString());
    Programs.run(folder, command);
  }
}
