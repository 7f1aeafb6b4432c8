package dev.proofload.http.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proofload.BadInput;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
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

/** A client's certificates, its own first, and the key that belongs to that one. */
record Identity(List<X509Certificate> chain, PrivateKey key) {
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN [\\w ]{0,9}CERTIFICATE-----[^-]++-----END [\\w ]{1,20}-----");
  private static final Pattern KEY =
      Pattern.compile("-----BEGIN (RSA |EC |)PRIVATE KEY-----([\\w+/=\\n]++)-----END");

  static Identity read(Path cert, Path key) {
    List<X509Certificate> chain = chain(cert);
    Matcher pem = KEY.matcher(Tls.pem(key));
    if (!pem.find()) {
      throw new BadInput(
          ("%s holds no unencrypted key (BEGIN PRIVATE KEY). Give the key's file, or decrypt it:"
                  + " openssl pkey -in OLD -out key.pem")
              .formatted(key));
    }
    PublicKey open = chain.getFirst().getPublicKey();
    String mismatch =
        "%s is not the key of the first certificate in %s. Give the key that it was issued for."
            .formatted(key, cert);
    try {
      byte[] bytes = Base64.getMimeDecoder().decode(pem.group(2));
      PrivateKey own =
          KeyFactory.getInstance(open.getAlgorithm())
              .generatePrivate(
                  new PKCS8EncodedKeySpec(pem.group(1).isEmpty() ? bytes : pkcs8(bytes, open)));
      if (match(own, open)) {
        return new Identity(chain, own);
      }
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new BadInput(mismatch, e);
    }
    throw new BadInput(mismatch);
  }

  private static List<X509Certificate> chain(Path file) {
    String none = file + " holds no certificate. Give a PEM file, with BEGIN CERTIFICATE in it.";
    List<X509Certificate> chain = new ArrayList<>();
    try {
      for (Matcher pem = CERTIFICATE.matcher(Tls.pem(file)); pem.find(); ) {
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

  /** PKCS#8 is the older form behind the algorithm's name, which a public key begins with too. */
  private static byte[] pkcs8(byte[] older, PublicKey open) {
    byte[] info = open.getEncoded();
    int from = info[1] < 0 ? 2 + (info[1] & 0x7f) : 2;
    byte[] algorithm = Arrays.copyOfRange(info, from, from + 2 + info[from + 1]);
    return TlsRehearsal.der(
        0x30, TlsRehearsal.der(0x02, new byte[1]), algorithm, TlsRehearsal.der(0x04, older));
  }

  /** A kind of key that is not known here is left for the server to judge. */
  private static boolean match(PrivateKey own, PublicKey open) throws GeneralSecurityException {
    String scheme =
        switch (open.getAlgorithm()) {
          case "RSA" -> "SHA256withRSA";
          case "EC" -> "SHA256withECDSA";
          case "EdDSA", "Ed25519", "Ed448" -> "EdDSA";
          default -> null;
        };
    if (scheme == null) {
      return true;
    }
    Signature signature = Signature.getInstance(scheme);
    signature.initSign(own);
    signature.update((byte) 1);
    byte[] signed = signature.sign();
    signature.initVerify(open);
    signature.update((byte) 1);
    return signature.verify(signed);
  }
}
