package dev.proofload.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.UUID;

/** Short ids that depend on content alone, so that metrics from any user, node or phase merge. */
final class ContentIds {
  private ContentIds() {}

  static String of(List<String> texts) {
    byte[] bytes = String.join("\0", texts).getBytes(UTF_8);
    return Long.toUnsignedString(UUID.nameUUIDFromBytes(bytes).getLeastSignificantBits(), 36);
  }
}
