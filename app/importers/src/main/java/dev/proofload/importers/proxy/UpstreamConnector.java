package dev.proofload.importers.proxy;

import dev.proofload.BadInput;
import dev.proofload.http.message.Origin;
import dev.proofload.importers.traffic.Hosts;
import dev.proofload.store.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.apache.hc.core5.ssl.SSLContextBuilder;

/** Which servers the proxy connects to, and which of their certificates it trusts. */
public final class UpstreamConnector {
  private static final int CONNECT_TIMEOUT_MILLIS = 15_000;

  final boolean insecure;
  final Optional<Path> cacert;
  private final List<String> only;
  private final SSLContext trust;

  /**
   * Reads the certificates.
   *
   * @param only hosts, or hosts with a port; when there are any, no other is even looked up
   */
  public UpstreamConnector(List<String> only, boolean insecure, Optional<Path> cacert) {
    this.only = List.copyOf(only);
    this.insecure = insecure;
    this.cacert = cacert;
    try {
      SSLContextBuilder builder = SSLContextBuilder.create();
      if (insecure) {
        builder.loadTrustMaterial((chain, kind) -> true);
      } else if (cacert.isPresent()) {
        builder.loadTrustMaterial(certificates(cacert.get()), null);
      }
      trust = builder.build();
    } catch (IOException | GeneralSecurityException e) {
      throw new BadInput(
          "Cannot read %s: %s."
              .formatted(
                  cacert.map(Path::toString).orElse("the system's certificates"),
                  e instanceof IOException io
                      ? FileErrors.of(io)
                      : "it is not certificates in PEM"),
          e);
    }
  }

  boolean allows(Origin origin) {
    return only.isEmpty() || only.stream().anyMatch(name -> Hosts.matches(name, origin));
  }

  /** Tries each of the host's addresses, but never the proxy's own port. */
  Socket connect(Origin origin, int ownPort) throws IOException {
    IOException last = new IOException("that is the proxy itself");
    for (InetAddress address : InetAddress.getAllByName(origin.host())) {
      if (origin.port() != ownPort
          || !(address.isLoopbackAddress() || address.isAnyLocalAddress())) {
        Socket socket = new Socket();
        try {
          socket.setTcpNoDelay(true);
          socket.connect(new InetSocketAddress(address, origin.port()), CONNECT_TIMEOUT_MILLIS);
        } catch (IOException e) {
          socket.close();
          last = e;
          continue;
        }
        return origin.tls() ? secured(socket, origin) : socket;
      }
    }
    throw last;
  }

  private Socket secured(Socket plain, Origin origin) throws IOException {
    var socket =
        (SSLSocket)
            trust.getSocketFactory().createSocket(plain, origin.host(), origin.port(), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm(insecure ? null : "HTTPS");
    socket.setSSLParameters(parameters);
    return socket;
  }

  private static KeyStore certificates(Path pem) throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    try (InputStream in = Files.newInputStream(pem)) {
      for (Certificate one : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry("" + store.size(), one);
      }
    }
    if (store.size() == 0) {
      throw new IOException("it holds no certificate");
    }
    return store;
  }
}
