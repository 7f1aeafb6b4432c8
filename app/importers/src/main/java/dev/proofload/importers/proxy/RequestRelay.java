package dev.proofload.importers.proxy;

import dev.proofload.Failure;
import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.message.Url;
import dev.proofload.http.message.WireResponse;
import dev.proofload.importers.traffic.Payload;
import dev.proofload.importers.traffic.RecordedExchange;
import dev.proofload.importers.traffic.Recording;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.UnknownHostException;
import java.time.Instant;
import java.util.Optional;
import javax.net.ssl.SSLHandshakeException;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpVersion;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.http.message.MessageSupport;

/** Passes one request to its server, on a connection of its own, and the reply back as it comes. */
final class RequestRelay {
  private static final int MAX_UPLOAD_BYTES = 64 << 20;

  private final RecordingProxy recorder;
  private final Socket clientSocket;
  private final DefaultBHttpServerConnection client;
  private final ClassicHttpRequest request;
  private final Url url;
  private final OriginRewriter rewriter;
  private final HeaderFields headers;
  private final Instant started = Instant.now();
  private byte[] body = {};

  RequestRelay(
      RecordingProxy recorder,
      Socket clientSocket,
      DefaultBHttpServerConnection client,
      ClassicHttpRequest request,
      Url url) {
    this.recorder = recorder;
    this.clientSocket = clientSocket;
    this.client = client;
    this.request = request;
    this.url = url;
    rewriter =
        isReverse()
            ? new OriginRewriter("http://" + header("Host"), url.origin().toString())
            : new OriginRewriter("", "");
    HeaderFields own = ProxyIo.endToEndHeaders(request).without("Content-Length");
    headers = isReverse() ? rewriter.toServer(own.without("Host")) : own;
  }

  /** Returns whether the client's connection can take another request. */
  boolean forward() throws IOException, HttpException, ProxyError {
    receiveBody();
    Socket socket;
    try {
      socket = recorder.track(recorder.upstream.connect(url.origin(), recorder.port()));
    } catch (IOException e) {
      throw unreachable(e);
    }
    try {
      DefaultBHttpClientConnection server = ProxyIo.clientConnection(socket);
      boolean upgrades = header("Upgrade").equalsIgnoreCase("websocket");
      ClassicHttpResponse response;
      try {
        send(server, upgrades);
        if (upgrades) {
          record(101, HeaderFields.NONE, new byte[0]);
          ProxyIo.splice(clientSocket, socket);
          return false;
        }
        response = receive(server);
      } catch (IOException | HttpException e) {
        throw unreachable(e);
      }
      return sendResponse(response);
    } finally {
      recorder.release(socket);
    }
  }

  private void receiveBody() throws IOException, HttpException, ProxyError {
    if (header("Expect").equalsIgnoreCase("100-continue")) {
      client.sendResponseHeader(new BasicClassicHttpResponse(100));
      client.flush();
    }
    client.receiveRequestEntity(request);
    if (request.getEntity() != null) {
      body = request.getEntity().getContent().readNBytes(MAX_UPLOAD_BYTES + 1);
    }
    if (body.length > MAX_UPLOAD_BYTES) {
      throw new ProxyError(
          413, "The proxy takes bodies of up to " + (MAX_UPLOAD_BYTES >> 20) + " MiB.");
    }
  }

  private void send(DefaultBHttpClientConnection server, boolean upgrades)
      throws IOException, HttpException {
    String target = request.getPath().replaceFirst("^\\w+://[^/?]*/?", "/");
    ClassicHttpRequest out = ProxyIo.request(request.getMethod(), target);
    headers
        .withDefaults(HeaderFields.NONE.plus("Host", url.origin().authority()))
        .forEach(out::addHeader);
    out.addHeader("Connection", upgrades ? "Upgrade" : "close");
    if (upgrades) {
      out.addHeader("Upgrade", "websocket");
    }
    if (request.getEntity() != null) {
      out.addHeader("Content-Length", body.length);
      out.setEntity(new ByteArrayEntity(body, null));
    }
    server.sendRequestHeader(out);
    server.sendRequestEntity(out);
    server.flush();
  }

  private ClassicHttpResponse receive(DefaultBHttpClientConnection server)
      throws IOException, HttpException {
    ClassicHttpResponse response = server.receiveResponseHeader();
    while (response.getCode() < 200) {
      response = server.receiveResponseHeader();
    }
    if (MessageSupport.canResponseHaveBody(request.getMethod(), response)) {
      server.receiveResponseEntity(response);
    }
    return response;
  }

  private boolean sendResponse(ClassicHttpResponse response) throws IOException, HttpException {
    HeaderFields received = ProxyIo.endToEndHeaders(response);
    HttpEntity entity = response.getEntity();
    boolean old = HttpVersion.HTTP_1_0.equals(request.getVersion());
    boolean closes = old || header("Connection").equalsIgnoreCase("close");
    var out = new BasicClassicHttpResponse(response.getCode(), response.getReasonPhrase());
    (isReverse() ? rewriter.toClient(received) : received).forEach(out::addHeader);
    if (closes) {
      out.addHeader("Connection", "close");
    }
    if (entity == null || entity.getContentLength() == 0) {
      record(response.getCode(), received, new byte[0]);
    } else {
      if (entity.getContentLength() < 0 && !old) {
        out.removeHeaders("Content-Length");
        out.addHeader("Transfer-Encoding", "chunked");
      }
      out.setEntity(new EntityTemplate(-1, null, null, to -> copy(response, received, to)));
    }
    client.sendResponseHeader(out);
    client.flush();
    client.sendResponseEntity(out);
    client.flush();
    return !closes;
  }

  /**
   * Streams the response, and records the exchange before the client gets the last byte, so that
   * Ctrl-C cannot lose it.
   */
  private void copy(ClassicHttpResponse response, HeaderFields received, OutputStream to)
      throws IOException {
    HttpEntity entity = response.getEntity();
    boolean searched =
        Recording.isSearched(entity.getContentType() == null ? "" : entity.getContentType());
    var kept = new ByteArrayOutputStream();
    byte[] buffer = new byte[32 << 10];
    int last = 0;
    try {
      InputStream from = entity.getContent();
      long total = 0;
      for (int read = from.read(buffer); read >= 0; read = from.read(buffer)) {
        total += read;
        if (searched && kept.size() <= Recording.MAX_RESPONSE_BYTES) {
          kept.write(buffer, 0, read);
        }
        if (total == entity.getContentLength()) {
          last = read;
          break;
        }
        to.write(buffer, 0, read);
        to.flush();
      }
    } catch (IOException cut) {
      clientSocket.close(); // A proper final chunk would make the truncated body look complete.
      throw cut;
    } finally {
      record(response.getCode(), received, kept.toByteArray());
    }
    to.write(buffer, 0, last);
  }

  private void record(int status, HeaderFields received, byte[] content) {
    var sent =
        new RecordedExchange.Request(request.getMethod(), url, asText(headers), Payload.of(body));
    var reply = new RecordedExchange.Response(status, asText(received), () -> "", false);
    recorder.record(
        new RecordedExchange(started, Instant.now(), sent, reply), text(status, received, content));
  }

  private static Optional<String> text(int status, HeaderFields headers, byte[] content) {
    try {
      WireResponse reply = WireResponse.of(status, headers, content, Recording.MAX_RESPONSE_BYTES);
      return Optional.of(new String(reply.body(), reply.charset()));
    } catch (Failure tooLargeOrBroken) {
      return Optional.empty();
    }
  }

  private ProxyError unreachable(Exception e) {
    String why =
        switch (e) {
          case UnknownHostException unknown -> "there is no such host";
          case SSLHandshakeException untrusted ->
              "the TLS handshake failed. If its certificate is private, record with --cacert FILE or --insecure";
          default -> String.valueOf(e.getMessage());
        };
    return new ProxyError(502, "No reply from %s: %s.".formatted(url.origin(), why));
  }

  private static HeaderFields asText(HeaderFields wire) {
    return OriginRewriter.map(wire, (name, value) -> HeaderFields.decode(value));
  }

  private boolean isReverse() {
    return recorder.mode instanceof RecordingProxy.Mode.Reverse;
  }

  private String header(String name) {
    return request.containsHeader(name) ? request.getFirstHeader(name).getValue() : "";
  }
}
