package dev.proofload.importers.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proofload.BadInput;
import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.message.Origin;
import dev.proofload.http.message.Url;
import dev.proofload.text.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;

/** One connection to the proxy: it finds out which server each request is for. */
final class ProxyConnection {
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(127\\.0\\.0\\.1|localhost)(:\\d+)?");

  private final RecordingProxy recorder;
  private final Socket accepted;
  private Socket socket;
  private Optional<Origin> tunnel = Optional.empty();

  ProxyConnection(RecordingProxy recorder, Socket accepted) {
    this.recorder = recorder;
    this.accepted = accepted;
    socket = accepted;
  }

  void serve() {
    try {
      accepted.setTcpNoDelay(true);
      DefaultBHttpServerConnection connection = ProxyIo.serverConnection(socket);
      try {
        for (var request = connection.receiveRequestHeader();
            request != null;
            request = connection.receiveRequestHeader()) {
          if (request.getMethod().equals("CONNECT")) {
            connection = enterTunnel(request);
          } else if (!new RequestRelay(recorder, socket, connection, request, url(request))
              .forward()) {
            break;
          }
        }
      } catch (ProxyError error) {
        sendError(connection, error.status, String.valueOf(error.getMessage()));
      } catch (HttpException | BadInput e) {
        sendError(connection, 400, "The proxy got a request that is not HTTP/1.1.");
      }
    } catch (IOException | HttpException clientLeft) {
      // Browsers drop connections all the time.
    } finally {
      recorder.release(accepted);
    }
  }

  private Url url(ClassicHttpRequest request) throws ProxyError {
    String target = HeaderFields.decode(request.getPath());
    if (recorder.mode instanceof RecordingProxy.Mode.Reverse(Origin server)) {
      // Guards against DNS rebinding: a web page whose name resolves to 127.0.0.1 must not reach
      // the server through this proxy.
      Header host = request.getFirstHeader("Host");
      if (!target.startsWith("/") || host == null || !LOOPBACK.matcher(host.getValue()).matches()) {
        throw new ProxyError(
            421, "This proxy stands in for one server. Open " + recorder.url() + " itself.");
      }
      return allowed(Url.parse(server + target));
    } else if (tunnel.isPresent() && target.startsWith("/")) {
      return Url.parse(tunnel.get() + target);
    } else if (!Url.isAbsolute(target)) {
      throw new ProxyError(
          400,
          "This is a forward proxy. Set it as the client's proxy, or record with --reverse URL.");
    }
    return allowed(Url.parse(target));
  }

  private Url allowed(Url url) throws ProxyError {
    if (!recorder.upstream.allows(url.origin())) {
      throw new ProxyError(
          403, "Refused " + url.origin().address() + ", which --only does not name.");
    }
    return url;
  }

  private DefaultBHttpServerConnection enterTunnel(ClassicHttpRequest request)
      throws IOException, ProxyError {
    if (!(recorder.mode instanceof RecordingProxy.Mode.Forward(CertificateAuthority authority))
        || tunnel.isPresent()) {
      throw new ProxyError(405, "The proxy opens no tunnel here.");
    }
    Origin origin = allowed(Url.parse("https://" + request.getPath())).origin();
    socket.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(ISO_8859_1));
    // Browsers also tunnel plain WebSockets. The first byte tells them apart: a TLS handshake
    // starts with 22.
    int first = socket.getInputStream().read();
    if (first != 22) {
      tunnel = Optional.of(new Origin(false, origin.host(), origin.port()));
      if (first >= 0) {
        try (Socket server = recorder.upstream.connect(tunnel.get(), recorder.port())) {
          server.getOutputStream().write(first);
          recorder.warn(
              "Passed on, and not recorded: a tunnel without TLS to " + origin.address() + ".");
          ProxyIo.splice(socket, server);
        }
      }
      throw new IOException("The tunnel has ended");
    }
    var secure =
        (SSLSocket)
            authority
                .contextFor(origin.host())
                .getSocketFactory()
                .createSocket(socket, new ByteArrayInputStream(new byte[] {22}), true);
    try {
      secure.startHandshake();
    } catch (SSLException e) {
      recorder.warn(
          "A client ended the handshake for %s. It may not trust %s yet."
              .formatted(origin.address(), authority.certificate()));
      throw e;
    }
    socket = secure;
    tunnel = Optional.of(origin);
    return ProxyIo.serverConnection(secure);
  }

  private void sendError(DefaultBHttpServerConnection connection, int status, String why)
      throws IOException, HttpException {
    recorder.warn(why);
    var body =
        new StringEntity("proofload record: " + Text.plain(why) + "\n", ContentType.TEXT_PLAIN);
    var response = new BasicClassicHttpResponse(status);
    response.addHeader("Content-Type", body.getContentType());
    response.addHeader("Content-Length", body.getContentLength());
    response.addHeader("Connection", "close");
    response.setEntity(body);
    connection.sendResponseHeader(response);
    connection.sendResponseEntity(response);
    connection.flush();
  }
}
