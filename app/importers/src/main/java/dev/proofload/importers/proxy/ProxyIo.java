package dev.proofload.importers.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proofload.http.message.HeaderFields;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpMessage;
import org.apache.hc.core5.http.HttpRequestFactory;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.impl.io.DefaultHttpRequestParserFactory;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.message.LazyLineParser;

/** HTTP/1.1 on sockets, with every byte of targets and headers left as it came. */
final class ProxyIo {
  private static final Http1Config LIMITS =
      Http1Config.custom().setMaxLineLength(256 << 10).setMaxHeaderCount(1000).build();
  private static final List<String> HOP_BY_HOP_HEADERS =
      List.of(
          "Connection",
          "Keep-Alive",
          "Proxy-Connection",
          "Proxy-Authorization",
          "TE",
          "Trailer",
          "Transfer-Encoding",
          "Upgrade",
          "Expect",
          "Alt-Svc");
  private static final HttpRequestFactory<ClassicHttpRequest> UNPARSED =
      new HttpRequestFactory<>() {
        @Override
        public ClassicHttpRequest newHttpRequest(String method, String target) {
          return request(method, target);
        }

        @Override
        public ClassicHttpRequest newHttpRequest(String method, URI target) {
          return request(method, target.toString());
        }
      };

  private ProxyIo() {}

  static ClassicHttpRequest request(String method, String target) {
    return new BasicClassicHttpRequest(method, null, null, target);
  }

  static DefaultBHttpServerConnection serverConnection(Socket client) throws IOException {
    var connection =
        new DefaultBHttpServerConnection(
            "http",
            LIMITS,
            ISO_8859_1.newDecoder(),
            ISO_8859_1.newEncoder(),
            null,
            null,
            new DefaultHttpRequestParserFactory(LIMITS, LazyLineParser.INSTANCE, UNPARSED),
            null);
    connection.bind(client);
    return connection;
  }

  static DefaultBHttpClientConnection clientConnection(Socket server) throws IOException {
    var connection =
        new DefaultBHttpClientConnection(LIMITS, ISO_8859_1.newDecoder(), ISO_8859_1.newEncoder());
    connection.bind(server);
    return connection;
  }

  /** The headers that are meant for the other end, and not for the next hop alone. */
  static HeaderFields endToEndHeaders(HttpMessage message) {
    Set<String> dropped = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    dropped.addAll(HOP_BY_HOP_HEADERS);
    List<String> pairs = new ArrayList<>();
    for (Header header : message.getHeaders()) {
      pairs.addAll(List.of(header.getName(), header.getValue()));
      if (header.getName().equalsIgnoreCase("Connection")) {
        dropped.addAll(List.of(header.getValue().split("\\s*,\\s*", -1)));
      }
    }
    return HeaderFields.of(pairs).filter(name -> !dropped.contains(name));
  }

  /** Copies bytes both ways until the server is done. */
  static void splice(Socket client, Socket server) throws IOException {
    Thread.startVirtualThread(
        () -> {
          try (server) {
            client.getInputStream().transferTo(server.getOutputStream());
          } catch (IOException ended) {
            // Closing the server's socket ends the other direction too.
          }
        });
    server.getInputStream().transferTo(client.getOutputStream());
  }
}
