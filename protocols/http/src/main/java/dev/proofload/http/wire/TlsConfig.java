package dev.proofload.http.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proofload.BadInput;
import dev.proofload.http.message.FileVersion;
import dev.proofload.http.message.Origin;
import dev.proofload.store.FileErrors;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.OpenSslContextOption;
import io.netty.handler.ssl.OpenSslSessionContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.SupportedCipherSuiteFilter;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import io.netty.util.NetUtil;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.security.cert.X509Certificate;
import java.security.interfaces.EdECKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * The trusted certificates and the client certificate, as PEM files.
 *
 * @param versions of those files, so that a renewed one is not taken for the one that was loaded
 */
public record TlsConfig(
    boolean insecure,
    @Nullable Path cacert,
    @Nullable ClientCertificate clientCertificate,
    List<FileVersion> versions) {
  static final TlsConfig DEFAULT = new TlsConfig(false, null, null, List.of());

  private static final int MAX_PEM_BYTES = 4 << 20;
  private static final Map<Key, SslContext> CONTEXTS = new ConcurrentHashMap<>();

  /** Netty's own list, with ChaCha20 and the ECDSA and AES-256 forms that it lacks. */
  private static final List<String> NATIVE_CIPHERS =
      List.of(
          "TLS_AES_128_GCM_SHA256",
          "TLS_AES_256_GCM_SHA384",
          "TLS_CHACHA20_POLY1305_SHA256",
          "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
          "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
          "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
          "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
          "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
          "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256",
          "TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA",
          "TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA",
          "TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA",
          "TLS_RSA_WITH_AES_128_GCM_SHA256",
          "TLS_RSA_WITH_AES_256_GCM_SHA384",
          "TLS_RSA_WITH_AES_128_CBC_SHA",
          "TLS_RSA_WITH_AES_256_CBC_SHA");

  /** BoringSSL is faster, but Netty cannot make it accept P-521 or EdDSA certificates, or DHE. */
  enum Engine {
    NATIVE,
    JDK
  }

  private record Key(TlsConfig tls, boolean http2, Engine engine) {}

  /** With the files as they are now. */
  public static TlsConfig of(
      boolean insecure, @Nullable Path cacert, @Nullable ClientCertificate identity) {
    List<FileVersion> versions = new ArrayList<>();
    if (cacert != null) {
      versions.add(version(cacert));
    }
    if (identity != null) {
      versions.add(version(identity.cert()));
      versions.add(version(identity.key()));
    }
    return new TlsConfig(insecure, cacert, identity, List.copyOf(versions));
  }

  /** Reads the files, once for all users. That blocks, so the loop must not be the first to ask. */
  public TlsConfig load(boolean http2) {
    context(http2, Engine.NATIVE);
    return this;
  }

  public boolean loaded(boolean http2) {
    return CONTEXTS.containsKey(new Key(this, http2, Engine.NATIVE));
  }

  CompletableFuture<?> loadLater(boolean http2, Engine engine) {
    return CompletableFuture.runAsync(() -> context(http2, engine));
  }

  SslHandler handler(ByteBufAllocator allocator, Origin origin, boolean http2, Engine engine) {
    return handler(context(http2, engine), allocator, origin.host());
  }

  private SslContext context(boolean http2, Engine engine) {
    return CONTEXTS.computeIfAbsent(new Key(this, http2, engine), unused -> build(http2, engine));
  }

  static SslHandler handler(SslContext context, ByteBufAllocator allocator, String host) {
    // With no port, the JDK caches no session: one user must not resume another's handshake.
    SslHandler handler = context.newHandler(allocator, host, -1);
    handler.setHandshakeTimeoutMillis(0); // The request's own timeout applies.
    if (NetUtil.createByteArrayFromIpAddressString(host) == null && host.indexOf('_') < 0) {
      // By default a name with no dot, as in a container network, is not sent.
      SSLParameters parameters = handler.engine().getSSLParameters();
      parameters.setServerNames(List.of(new SNIHostName(host.replaceFirst("\\.$", ""))));
      handler.engine().setSSLParameters(parameters);
    }
    return handler;
  }

  private SslContext build(boolean http2, Engine engine) {
    boolean jdk = engine == Engine.JDK || !OpenSsl.isAvailable();
    SslContextBuilder builder =
        SslContextBuilder.forClient().endpointIdentificationAlgorithm(insecure ? null : "HTTPS");
    if (http2) {
      builder.applicationProtocolConfig(
          new ApplicationProtocolConfig(
              ApplicationProtocolConfig.Protocol.ALPN,
              ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
              ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
              "h2",
              "http/1.1"));
    }
    if (cacert != null) {
      InputStream pem = new ByteArrayInputStream(readPem(cacert).getBytes(ISO_8859_1));
      try {
        builder.trustManager(pem);
      } catch (IllegalArgumentException e) {
        throw new BadInput(
            cacert + " holds no certificate. Give a PEM file, with BEGIN CERTIFICATE in it.", e);
      }
    }
    if (insecure) {
      builder.trustManager(InsecureTrustManagerFactory.INSTANCE);
    }
    if (clientCertificate != null) {
      List<X509Certificate> chain = clientCertificate.chain();
      builder.keyManager(clientCertificate.privateKeyFor(chain.getFirst()), chain);
      jdk |= chain.getFirst().getPublicKey() instanceof EdECKey;
    }
    try {
      if (jdk) {
        String[] ciphers = SSLContext.getDefault().getDefaultSSLParameters().getCipherSuites();
        builder.sslProvider(SslProvider.JDK).ciphers(List.of(ciphers));
      } else {
        builder.ciphers(NATIVE_CIPHERS, SupportedCipherSuiteFilter.INSTANCE);
        // Tasks run on the loop anyway, and Netty never runs one that a renegotiation begins.
        builder.option(OpenSslContextOption.USE_TASKS, false);
      }
      SslContext context = builder.build();
      if (context.sessionContext() instanceof OpenSslSessionContext sessions) {
        sessions.setSessionCacheEnabled(false);
      }
      TlsWarmup.run(context);
      return context;
    } catch (SSLException | NoSuchAlgorithmException e) {
      throw new BadInput("TLS cannot be set up with these files: " + e.getMessage(), e);
    }
  }

  static String readPem(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] pem = in.readNBytes(MAX_PEM_BYTES + 1);
      if (pem.length > MAX_PEM_BYTES) {
        throw new IOException("it is over 4 MiB, which is too large for a PEM file");
      }
      // Netty refuses the spaces that pasting leaves at the ends of lines.
      List<String> lines = new String(pem, ISO_8859_1).lines().map(String::strip).toList();
      return String.join("\n", lines) + "\n";
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static FileVersion version(Path file) {
    try {
      return FileVersion.of(file);
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static BadInput unreadable(Path file, IOException cause) {
    return new BadInput("Cannot read %s: %s.".formatted(file, FileErrors.of(cause)), cause);
  }
}
