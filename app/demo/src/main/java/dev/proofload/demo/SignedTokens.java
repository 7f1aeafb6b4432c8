package dev.proofload.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.function.LongSupplier;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signed values that carry their own subject and age, so that the shop need not store them. */
final class SignedTokens {
  record Claims(String subject, Duration age) {}

  private final byte[] key = UUID.randomUUID().toString().getBytes(UTF_8);
  private final LongSupplier nanos;
  private final long createdAt;

  SignedTokens(LongSupplier nanos) {
    this.nanos = nanos;
    this.createdAt = nanos.getAsLong();
  }

  /** The subject must hold no hyphen. */
  String issue(String kind, String subject) {
    String claim = subject + "-" + Long.toHexString(nanos.getAsLong() - createdAt);
    return claim + "-" + sign(kind, claim);
  }

  Optional<Claims> verify(String kind, String token) {
    String[] parts = token.split("-", -1);
    if (parts.length != 3 || !sign(kind, parts[0] + "-" + parts[1]).equals(parts[2])) {
      return Optional.empty();
    }
    long age = nanos.getAsLong() - createdAt - Long.parseLong(parts[1], 16);
    return Optional.of(new Claims(parts[0], Duration.ofNanos(age)));
  }

  String sign(String kind, String text) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key, "HmacSHA256"));
      return HexFormat.of().formatHex(mac.doFinal((kind + " " + text).getBytes(UTF_8)), 0, 12);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
