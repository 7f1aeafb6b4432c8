package dev.proofload.plan.value;

import dev.proofload.BadInput;
import dev.proofload.spi.UniqueNumbers;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The built-in placeholders, such as {@code ${uuid}}. */
final class BuiltInValues {
  static final List<String> NAMES =
      List.of("uuid", "unique", "user.id", "user.iteration", "time.millis", "random");

  private static final Pattern RANGE =
      Pattern.compile("random\\.(-?\\d{1,18})\\s*\\.\\.\\s*(-?\\d{1,18})");

  private BuiltInValues() {}

  static Optional<ValueSource> named(String name) {
    return Optional.ofNullable(
        switch (name) {
          case "uuid" -> values -> uuid();
          case "unique" -> values -> UniqueNumbers.next();
          case "user.id" -> values -> values.user().id();
          case "user.iteration" -> values -> values.user().iteration();
          case "time.millis" -> values -> System.currentTimeMillis();
          default -> name.equals("random") || name.startsWith("random.") ? random(name) : null;
        });
  }

  private static ValueSource random(String name) {
    Matcher range = RANGE.matcher(name);
    if (!range.matches() || Long.parseLong(range.group(1)) > Long.parseLong(range.group(2))) {
      throw new BadInput("Give random two whole numbers, the lower first: ${random.1..100}.");
    }
    long least = Long.parseLong(range.group(1));
    long most = Long.parseLong(range.group(2));
    return values -> values.user().random().nextLong(least, most + 1);
  }

  /** Not from the user's seeded numbers, which would repeat in the next phase or run. */
  private static String uuid() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    long version4 = (random.nextLong() & ~0xf000L) | 0x4000L;
    return new UUID(version4, (random.nextLong() >>> 2) | Long.MIN_VALUE).toString();
  }
}
