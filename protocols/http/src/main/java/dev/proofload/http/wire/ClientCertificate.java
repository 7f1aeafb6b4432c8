package dev.proofload.http.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proofload.BadInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * A client's PEM files.
 *
 * @param password of an encrypted key, or empty
 */
public record ClientCertificate(Path cert, Path key, String password) {
  private static final String CONVERT_COMMAND =
      "openssl pkcs8 -topk8 -v2 aes256 -in OLD -out key.pem";
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN [\\w ]{0,9}CERTIFICATE-----[^-]++-----END [\\w ]{1,20}-----");
  private static final Pattern KEY =
      Pattern.compile("-----BEGIN (RSA |EC |ENCRYPTED |)PRIVATE KEY-----([\\w+/=\\n]++)-----END");

  /** Without the password. */
  @Override
  public String toString() {
    return cert + " and " + key;
  }

  /** Reads the key, which must belong to this certificate. */
  PrivateKey privateKeyFor(X509Certificate certificate) {
    Matcher pem = KEY.matcher(TlsConfig.readPem(key));
    if (!pem.find()) {
      throw new BadInput(
          "%s holds no key (BEGIN PRIVATE KEY), or one with OpenSSL's older encryption. Give the key's file, or convert it: %s"
              .formatted(key, CONVERT_COMMAND));
    }
    PublicKey publicKey = certificate.getPublicKey();
    String mismatch =
        "%s is not the key of the first certificate in %s. Give the key that it was issued for."
            .formatted(key, cert);
    try {
      byte[] bytes = Base64.getMimeDecoder().decode(pem.group(2));
      PKCS8EncodedKeySpec plain =
          switch (pem.group(1)) {
            case "" -> new PKCS8EncodedKeySpec(bytes);
            case "ENCRYPTED " -> decrypt(bytes);
            default -> new PKCS8EncodedKeySpec(pkcs8(bytes, publicKey));
          };
      PrivateKey privateKey =
          KeyFactory.getInstance(publicKey.getAlgorithm()).generatePrivate(plain);
      if (match(privateKey, publicKey)) {
        return privateKey;
      }
    } catch (BadInput locked) {
      throw locked;
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new BadInput(mismatch, e);
    }
    throw new BadInput(mismatch);
  }

  private PKCS8EncodedKeySpec decrypt(byte[] bytes) {
    if (password.isEmpty()) {
      throw new BadInput(
          key + " is encrypted. Give its password: --pass, or key_password in a plan.");
    }
    try {
      EncryptedPrivateKeyInfo info = new EncryptedPrivateKeyInfo(bytes);
      return info.getKeySpec(
          SecretKeyFactory.getInstance(info.getAlgName())
              .generateSecret(new PBEKeySpec(password.toCharArray())));
    } catch (IOException | NoSuchAlgorithmException e) {
      throw new BadInput(
          "%s has an encryption that Java cannot undo. Convert it: %s"
              .formatted(key, CONVERT_COMMAND),
          e);
    } catch (GeneralSecurityException e) {
      throw new BadInput(
          "The password does not open %s. Give the one that it was encrypted with.".formatted(key),
          e);
    }
  }

  /** Reads the certificates, the client's own first. */
  List<X509Certificate> chain() {
    String none = cert + " holds no certificate. Give a PEM file, with BEGIN CERTIFICATE in it.";
    List<X509Certificate> chain = new ArrayList<>();
    try {
      for (Matcher pem = CERTIFICATE.matcher(TlsConfig.readPem(cert)); pem.find(); ) {
        var bytes = new ByteArrayInputStream(pem.group().getBytes(ISO_8859_1));
        chain.add(
            (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(bytes));
      }
    } catch (CertificateException e) {
      throw new BadInput(none, e);
    }
    if (chain.isEmpty()) {
      throw new BadInput(none);
    }
    return chain;
  }

  /** PKCS#8 is the older key format prefixed by the algorithm, which the public key also has. */
  private static byte[] pkcs8(byte[] older, PublicKey publicKey) {
    byte[] info = publicKey.getEncoded();
    int from = info[1] < 0 ? 2 + (info[1] & 0x7f) : 2;
    byte[] algorithm = Arrays.copyOfRange(info, from, from + 2 + info[from + 1]);
    return TlsWarmup.der(
        0x30, TlsWarmup.der(0x02, new byte[1]), algorithm, TlsWarmup.der(0x04, older));
  }

  /** A key of an unknown algorithm is not checked here. The server checks it. */
  private static boolean match(PrivateKey privateKey, PublicKey publicKey)
      throws GeneralSecurityException {
    String scheme =
        switch (publicKey.getAlgorithm()) {
          case "RSA" -> "SHA256withRSA";
          case "EC" -> "SHA256withECDSA";
          case "EdDSA", "Ed25519", "Ed448" -> "EdDSA";
          default -> null;
        };
    if (scheme == null) {
      return true;
    }
    Signature signature = Signature.getInstance(scheme);
    signature.initSign(privateKey);
    signature.update((byte) 1);
    byte[] signed = signature.sign();
    signature.initVerify(publicKey);
    signature.update((byte) 1);
    return signature.verify(signed);
  }
}
