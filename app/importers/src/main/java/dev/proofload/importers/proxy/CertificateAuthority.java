package dev.proofload.importers.proxy;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.proofload.BadInput;
import dev.proofload.store.FileErrors;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.math.BigInteger;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** A local certificate authority, which signs the proxy's certificate for any host name. */
public final class CertificateAuthority {
  private static final Duration CA_VALIDITY = Duration.ofDays(365);
  private static final Duration SITE_VALIDITY = Duration.ofDays(7);
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Path certificateFile;
  private final X509Certificate certificate;
  private final KeyPair keys;
  private final KeyPair siteKeys = newKeys();
  private final Map<String, SSLContext> sites = new ConcurrentHashMap<>();

  private CertificateAuthority(Path certificateFile, Path keyFile)
      throws IOException, GeneralSecurityException {
    this.certificateFile = certificateFile;
    certificate =
        new JcaX509CertificateConverter()
            .getCertificate(read(certificateFile, X509CertificateHolder.class));
    keys =
        new KeyPair(
            certificate.getPublicKey(),
            new JcaPEMKeyConverter().getPrivateKey(read(keyFile, PrivateKeyInfo.class)));
  }

  /** The authority in a folder, which is made if it is not there. */
  public static CertificateAuthority loadOrCreate(Path folder) {
    Path certificate = folder.resolve("ca.pem");
    Path key = folder.resolve("ca.key");
    try {
      if (!Files.exists(key) && !Files.exists(certificate)) {
        Files.createDirectories(folder, permissions(folder, "rwx------"));
        create(certificate, key);
      }
      if (isPosix(key)
          && !PosixFilePermissions.toString(Files.getPosixFilePermissions(key))
              .endsWith("------")) {
        throw new IOException(
            "others have access to ca.key, and whoever has it can pose as any site");
      }
      CertificateAuthority authority = new CertificateAuthority(certificate, key);
      if (authority.certificate.getNotAfter().toInstant().isBefore(Instant.now())) {
        throw new IOException("it has expired");
      }
      return authority;
    } catch (IOException | GeneralSecurityException e) {
      throw new BadInput(
          "Cannot use the certificate authority in %s: %s. Delete ca.pem and ca.key there to get a new one, or give another --ca."
              .formatted(folder, e instanceof IOException io ? FileErrors.of(io) : e.getMessage()),
          e);
    }
  }

  /** The PEM file that a client must trust. */
  public Path certificate() {
    return certificateFile;
  }

  /** The value for Chromium's {@code --ignore-certificate-errors-spki-list}. */
  public String pin() {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(keys.getPublic().getEncoded());
      return Base64.getEncoder().encodeToString(hash);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  SSLContext contextFor(String host) {
    return sites.computeIfAbsent(host, this::createContext);
  }

  private SSLContext createContext(String host) {
    try {
      X500Name issuer = X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded());
      var name =
          new GeneralName(
              IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host);
      X509v3CertificateBuilder site =
          builder(issuer, new X500Name("O=Proofload recording"), siteKeys, SITE_VALIDITY)
              .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(name))
              .addExtension(
                  Extension.extendedKeyUsage,
                  false,
                  new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
              .addExtension(
                  Extension.authorityKeyIdentifier,
                  false,
                  new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(keys.getPublic()));
      KeyStore store = KeyStore.getInstance("JKS"); // In memory only, and quicker than PKCS12.
      store.load(null, null);
      store.setKeyEntry(
          "site",
          siteKeys.getPrivate(),
          new char[0],
          new Certificate[] {sign(site, keys), certificate});
      KeyManagerFactory managers = KeyManagerFactory.getInstance("SunX509");
      managers.init(store, new char[0]);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(managers.getKeyManagers(), null, null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException("Cannot sign a certificate with " + certificateFile, e);
    }
  }

  private static void create(Path certificate, Path key)
      throws IOException, GeneralSecurityException {
    KeyPair keys = newKeys();
    X500Name name = new X500Name("CN=Proofload recorder " + Integer.toHexString(RANDOM.nextInt()));
    X509v3CertificateBuilder authority =
        builder(name, name, keys, CA_VALIDITY)
            .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
            .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign))
            .addExtension(
                Extension.subjectKeyIdentifier,
                false,
                new JcaX509ExtensionUtils().createSubjectKeyIdentifier(keys.getPublic()));
    write(key, "rw-------", new JcaPKCS8Generator(keys.getPrivate(), null));
    write(certificate, "rw-r--r--", sign(authority, keys));
  }

  private static X509v3CertificateBuilder builder(
      X500Name issuer, X500Name subject, KeyPair keys, Duration life) {
    Instant now = Instant.now();
    return new JcaX509v3CertificateBuilder(
        issuer,
        new BigInteger(120, RANDOM),
        Date.from(now.minus(Duration.ofDays(1))),
        Date.from(now.plus(life)),
        subject,
        keys.getPublic());
  }

  private static X509Certificate sign(X509v3CertificateBuilder unsigned, KeyPair signer)
      throws GeneralSecurityException {
    try {
      return new JcaX509CertificateConverter()
          .getCertificate(
              unsigned.build(
                  new JcaContentSignerBuilder("SHA256withECDSA").build(signer.getPrivate())));
    } catch (OperatorCreationException e) {
      throw new GeneralSecurityException(e);
    }
  }

  private static KeyPair newKeys() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(256);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The file has its permissions from the moment that it exists. */
  private static void write(Path file, String mode, Object content) throws IOException {
    try (Writer text =
            Channels.newWriter(
                Files.newByteChannel(file, Set.of(CREATE_NEW, WRITE), permissions(file, mode)),
                StandardCharsets.US_ASCII);
        JcaPEMWriter pem = new JcaPEMWriter(text)) {
      pem.writeObject(content);
    }
  }

  private static <T> T read(Path file, Class<T> kind) throws IOException {
    try (Reader text = Files.newBufferedReader(file);
        PEMParser pem = new PEMParser(text)) {
      Object content = pem.readObject();
      if (!kind.isInstance(content)) {
        throw new IOException(file.getFileName() + " is damaged");
      }
      return kind.cast(content);
    }
  }

  private static FileAttribute<?>[] permissions(Path file, String mode) {
    return isPosix(file)
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))
        }
        : new FileAttribute<?>[0];
  }

  private static boolean isPosix(Path file) {
    return file.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
