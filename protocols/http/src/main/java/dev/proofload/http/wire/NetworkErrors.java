package dev.proofload.http.wire;

import dev.proofload.Failure;
import dev.proofload.spi.ResourceShortage;
import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.proxy.ProxyConnectException;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** Turns what the network throws into a few kinds of failure that a person can act on. */
public final class NetworkErrors {
  static final String CLOSED = "connection closed";
  static final String RESET = "connection reset";
  private static final String NO_PORTS = "out of ports";
  private static final String NO_FILES = "out of file descriptors";

  private static final Pattern ERRNO = Pattern.compile("failed with error\\(-(\\d+)\\)");
  private static final Pattern HANDSHAKE_REFUSED =
      Pattern.compile("(?i)handshake_failure|insufficient_security");
  private static final Pattern RENEGOTIATION = Pattern.compile("renegotiation|unexpected_record");

  private NetworkErrors() {}

  /** The sentence for the verdict, when a failure is the generator's own. */
  public static Optional<String> generatorFault(Failure failure) {
    return Optional.ofNullable(
        switch (failure.kind()) {
          case NO_PORTS -> ResourceShortage.LOCAL_PORTS.message();
          case NO_FILES -> ResourceShortage.FILE_DESCRIPTORS.message();
          default -> null;
        });
  }

  static Failure toFailure(Throwable error, String address) {
    if (error instanceof Failure failure) {
      return failure;
    }
    List<Throwable> chain =
        Stream.iterate(error, cause -> cause != null, Throwable::getCause).limit(10).toList();
    Predicate<Class<?>> has = type -> chain.stream().anyMatch(type::isInstance);
    String messages =
        chain.stream()
            .map(cause -> translateErrno(String.valueOf(cause)))
            .collect(Collectors.joining(" "))
            .toLowerCase(Locale.ROOT);
    Throwable root = chain.getLast();
    String detail =
        address + ": " + (root.getMessage() == null ? "closed by the server" : root.getMessage());
    if (has.test(CertificateException.class)) {
      return new Failure(
          "bad certificate",
          "Trust its issuer with --cacert FILE, or skip the check with -k (--insecure). " + detail);
    } else if (has.test(ConnectTimeoutException.class)
        || messages.contains("connection timed out")) {
      return Failure.timeout(detail);
    } else if (messages.contains("connection refused")) {
      return new Failure("connection refused", "Nothing accepts connections at " + address);
    } else if (isRefusedHandshake(error)) {
      return new Failure(
          "TLS error",
          "The server needs a client certificate (--cert), or accepts none of the ciphers, curves and signatures offered. "
              + detail);
    } else if (has.test(SSLException.class) && RENEGOTIATION.matcher(messages).find()) {
      return new Failure(
          "TLS error",
          "The server seems to renegotiate TLS more than once on a connection, or while it sends data. Turn that off, or use TLS 1.3. "
              + detail);
    }
    return new Failure(kind(has, messages), detail);
  }

  /** Whether the server sent the TLS alert for having no parameters in common. */
  static boolean isRefusedHandshake(Throwable error) {
    return Stream.iterate(error, cause -> cause != null, Throwable::getCause)
        .limit(10)
        .anyMatch(
            cause ->
                cause instanceof SSLException
                    && HANDSHAKE_REFUSED.matcher(cause.toString()).find());
  }

  /** The system's error messages are localized, but epoll's include the Linux errno. */
  private static String translateErrno(String message) {
    Matcher number = ERRNO.matcher(message);
    if (!number.find()) {
      return message;
    }
    return switch (number.group(1)) {
      case "23", "24" -> "too many open files";
      case "98", "99" -> "cannot assign requested address";
      case "32", "104" -> "connection reset";
      case "101", "113" -> "unreachable";
      case "110" -> "connection timed out";
      case "111" -> "connection refused";
      default -> message;
    };
  }

  /** Sockets give their error only as text. */
  private static String kind(Predicate<Class<?>> has, String messages) {
    if (messages.contains("too many open files")) {
      return NO_FILES;
    } else if (messages.contains("assign requested address")
        || messages.contains("already in use")) {
      return NO_PORTS;
    } else if (has.test(UnknownHostException.class)) {
      return "unknown host";
    } else if (has.test(ProxyConnectException.class)) {
      return "proxy refused";
    } else if (messages.contains("connection reset") || messages.contains("broken pipe")) {
      return RESET;
    } else if (has.test(ClosedChannelException.class) || messages.contains("engine closed")) {
      return CLOSED;
    } else if (has.test(SSLException.class)) {
      return "TLS error";
    } else if (has.test(DecoderException.class) || has.test(Http2Exception.class)) {
      return "bad reply";
    }
    return messages.contains("unreachable") || messages.contains("no route")
        ? "unreachable"
        : "network error";
  }
}
