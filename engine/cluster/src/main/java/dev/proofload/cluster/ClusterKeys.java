package dev.proofload.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.proofload.BadInput;
import dev.proofload.store.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;

/** The one key of a cluster. Both ends of each connection prove that they have it. */
public final class ClusterKeys {
  private static final String KEY = "cluster.key";
  private static final String CERTIFICATE = "cluster.crt";
  private static final String SIGNATURE = "SHA256withECDSA";
  private static final int HANDSHAKE_TIMEOUT_MILLIS = 10_000;

  /** The result of a TLS handshake with an address. */
  sealed interface HandshakeResult {
    /** A node with this key. {@code from} is this machine's address on the way to it. */
    record SameKey(InetAddress from) implements HandshakeResult {}

    record OtherKey() implements HandshakeResult {}

    record NoAnswer(String why) implements HandshakeResult {}
  }

  private final Path folder;
  private final SSLContext tls;

  private ClusterKeys(Path folder, SSLContext tls) {
    this.folder = folder;
    this.tls = tls;
  }

  /** Makes a new key. It never replaces one. */
  public static void create(Path folder) {
    if (Files.exists(folder.resolve(KEY)) || Files.exists(folder.resolve(CERTIFICATE))) {
      throw new BadInput(
          folder + " has keys already, and nodes may be using them. Give a new folder.");
    }
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(256);
      KeyPair pair = generator.generateKeyPair();
      BigInteger serial = new BigInteger(120, new SecureRandom());
      X500Name name = new X500Name("CN=Proofload cluster " + serial.toString(36));
      // The certificate never expires, so a wrong clock cannot invalidate it.
      Date from = Date.from(Instant.EPOCH);
      Date until = Date.from(Instant.parse("9999-12-31T23:59:59Z"));
      Files.createDirectories(folder);
      write(folder.resolve(KEY), new JcaPKCS8Generator(pair.getPrivate(), null));
      write(
          folder.resolve(CERTIFICATE),
          new JcaX509v3CertificateBuilder(name, serial, from, until, name, pair.getPublic())
              .build(new JcaContentSignerBuilder(SIGNATURE).build(pair.getPrivate())));
    } catch (IOException e) {
      throw new BadInput("Cannot write keys to %s: %s.".formatted(folder, FileErrors.of(e)), e);
    } catch (GeneralSecurityException | OperatorCreationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void write(Path file, Object content) throws IOException {
    if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
    try (Writer text = Files.newBufferedWriter(file, US_ASCII);
        JcaPEMWriter pem = new JcaPEMWriter(text)) {
      pem.writeObject(content);
    }
  }

  public static ClusterKeys in(Path folder) {
    try {
      String base64 = Files.readString(folder.resolve(KEY)).replaceAll("-----[A-Z ]+-----", "");
      PrivateKey key =
          KeyFactory.getInstance("EC")
              .generatePrivate(new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(base64)));
      List<Certificate> certificates = certificates(folder.resolve(CERTIFICATE));
      if (certificates.size() != 1 || !belongTogether(key, certificates.getFirst())) {
        throw new IOException(KEY + " and " + CERTIFICATE + " do not belong together");
      }
      KeyStore own = emptyStore();
      own.setKeyEntry("own", key, new char[0], certificates.toArray(Certificate[]::new));
      KeyManagerFactory managers = KeyManagerFactory.getInstance("SunX509");
      managers.init(own, new char[0]);
      return new ClusterKeys(folder, tls(managers.getKeyManagers(), certificates));
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new BadInput(
          "Cannot use %s and %s in %s: %s. Give --keys a copy of the folder that 'proofload node init' made."
              .formatted(
                  KEY,
                  CERTIFICATE,
                  folder,
                  e instanceof IOException io ? FileErrors.of(io) : "one is damaged"),
          e);
    }
  }

  private static boolean belongTogether(PrivateKey key, Certificate certificate)
      throws GeneralSecurityException {
    Signature signature = Signature.getInstance(SIGNATURE);
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(certificate.getPublicKey());
    return signature.verify(signed);
  }

  static List<Certificate> certificates(Path pem) throws IOException, GeneralSecurityException {
    try (InputStream in = Files.newInputStream(pem)) {
      return List.copyOf(CertificateFactory.getInstance("X.509").generateCertificates(in));
    }
  }

  /** A context that trusts these certificates, and no others. */
  static SSLContext tls(KeyManager @Nullable [] own, List<Certificate> trusted)
      throws IOException, GeneralSecurityException {
    KeyStore store = emptyStore();
    for (Certificate certificate : trusted) {
      store.setCertificateEntry("" + store.size(), certificate);
    }
    TrustManagerFactory managers = TrustManagerFactory.getInstance("PKIX");
    managers.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(own, managers.getTrustManagers(), null);
    return context;
  }

  private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("JKS"); // In memory only, and quicker than PKCS12.
    store.load(null, null);
    return store;
  }

  SSLContext tls() {
    return tls;
  }

  /** Tries one TLS handshake. Ignite would retry a failed one without reporting the cause. */
  HandshakeResult handshake(NodeAddress address) {
    try (var socket = (SSLSocket) tls.getSocketFactory().createSocket()) {
      socket.connect(address.resolve(), HANDSHAKE_TIMEOUT_MILLIS);
      socket.setSoTimeout(HANDSHAKE_TIMEOUT_MILLIS);
      socket.startHandshake();
      return new HandshakeResult.SameKey(socket.getLocalAddress());
    } catch (UnknownHostException e) {
      return new HandshakeResult.NoAnswer("there is no such host");
    } catch (IOException e) {
      boolean untrusted =
          e instanceof SSLHandshakeException && e.getCause() instanceof GeneralSecurityException;
      return untrusted
          ? new HandshakeResult.OtherKey()
          : new HandshakeResult.NoAnswer(FileErrors.of(e));
    }
  }

  BadInput mismatch(NodeAddress address) {
    return new BadInput(
        "The node at %s has another key than the one in %s. Give every machine a copy of the same folder."
            .formatted(address, folder));
  }
}
