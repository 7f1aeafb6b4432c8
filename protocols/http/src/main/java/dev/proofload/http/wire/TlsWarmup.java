package dev.proofload.http.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.HexFormat;
import javax.net.ssl.SSLException;

/**
 * Runs a TLS handshake in memory. The first certificate check loads hundreds of classes, on a loop
 * where every user would wait for it.
 */
final class TlsWarmup {
  private static final int SEQUENCE = 0x30;
  private static final byte[] ECDSA_SHA256 = HexFormat.of().parseHex("300a06082a8648ce3d040302");
  private static final byte[] COMMON_NAME = HexFormat.of().parseHex("0603550403");

  private TlsWarmup() {}

  /** Returns whether the handshake completed. If it did not, the first real one is slow. */
  static boolean run(SslContext real) {
    new EmbeddedChannel(TlsConfig.handler(real, ByteBufAllocator.DEFAULT, "localhost"))
        .finishAndReleaseAll();
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(256);
      KeyPair keys = generator.generateKeyPair();
      SslContext serving =
          SslContextBuilder.forServer(keys.getPrivate(), certificate("localhost", keys)).build();
      SslContext trusting =
          SslContextBuilder.forClient().trustManager(certificate("issuer", keys)).build();
      SslHandler handler = TlsConfig.handler(trusting, ByteBufAllocator.DEFAULT, "localhost");
      EmbeddedChannel client = new EmbeddedChannel(handler);
      EmbeddedChannel server = new EmbeddedChannel(serving.newHandler(ByteBufAllocator.DEFAULT));
      while (!client.outboundMessages().isEmpty()) {
        transfer(client, server);
        transfer(server, client);
      }
      client.finishAndReleaseAll();
      server.finishAndReleaseAll();
      return handler.handshakeFuture().isSuccess();
    } catch (GeneralSecurityException | SSLException | RuntimeException forbidden) {
      return false;
    }
  }

  private static void transfer(EmbeddedChannel from, EmbeddedChannel to) {
    for (Object bytes = from.readOutbound(); bytes != null; bytes = from.readOutbound()) {
      to.writeInbound(bytes);
    }
  }

  /** The smallest X.509 certificate. The JDK has no public way to make one. */
  private static X509Certificate certificate(String subject, KeyPair keys)
      throws GeneralSecurityException {
    byte[] valid = der(SEQUENCE, text(0x17, "000101000000Z"), text(0x18, "99991231235959Z"));
    byte[] serial = der(0x02, new byte[] {1});
    byte[] key = keys.getPublic().getEncoded();
    byte[] facts = der(SEQUENCE, serial, ECDSA_SHA256, name("issuer"), valid, name(subject), key);
    Signature signer = Signature.getInstance("SHA256withECDSA");
    signer.initSign(keys.getPrivate());
    signer.update(facts);
    byte[] signed = der(SEQUENCE, facts, ECDSA_SHA256, der(0x03, new byte[1], signer.sign()));
    return (X509Certificate)
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(signed));
  }

  private static byte[] name(String name) {
    return der(SEQUENCE, der(0x31, der(SEQUENCE, COMMON_NAME, text(0x0c, name))));
  }

  private static byte[] text(int tag, String text) {
    return der(tag, text.getBytes(US_ASCII));
  }

  static byte[] der(int tag, byte[]... parts) {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    for (byte[] part : parts) {
      content.writeBytes(part);
    }
    int size = content.size();
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    whole.write(tag);
    if (size > 255) {
      whole.write(0x82);
      whole.write(size >> 8);
    } else if (size > 127) {
      whole.write(0x81);
    }
    whole.write(size);
    whole.writeBytes(content.toByteArray());
    return whole.toByteArray();
  }
}
