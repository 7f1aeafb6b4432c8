package dev.proofload.text;

import dev.proofload.Secrets;
import dev.proofload.secrets.Redaction;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Makes names safe to keep, and caps their number so that memory stays flat. */
public final class NameLimiter {
  private static final int MAX_STEPS = 2500;
  private static final int MAX_KINDS_PER_STEP = 20;
  private static final int MAX_LENGTH = 200;

  private final Map<String, String> known = new ConcurrentHashMap<>();
  private final int maxNames;
  private final String overflow;

  public NameLimiter(int maxNames, String overflow) {
    this.maxNames = maxNames;
    this.overflow = overflow;
  }

  public static NameLimiter ofSteps() {
    return new NameLimiter(MAX_STEPS, "(other steps)");
  }

  /** For one step's kinds of error. */
  public static NameLimiter ofErrors() {
    return new NameLimiter(MAX_KINDS_PER_STEP, "(other errors)");
  }

  public String admit(String name, Secrets secrets) {
    String safe = known.get(name);
    if (safe != null) {
      return safe;
    }
    return known.size() >= maxNames ? overflow : add(name, Redaction.ofSecrets(name, secrets));
  }

  private synchronized String add(String name, String masked) {
    return known.size() >= maxNames
        ? known.getOrDefault(name, overflow)
        : known.computeIfAbsent(name, key -> Text.shorten(Text.plain(masked), MAX_LENGTH));
  }
}
