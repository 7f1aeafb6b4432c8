package dev.proofload.engine;

import dev.proofload.spi.Secrets;
import dev.proofload.text.Redaction;
import dev.proofload.text.Text;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Makes names safe to keep, and caps their number so that memory stays flat. */
public final class Names {
  private static final int MOST_STEPS = 2500;
  private static final int KINDS_PER_STEP = 20;
  private static final int LONGEST = 200;

  private final Map<String, String> known = new ConcurrentHashMap<>();
  private final int most;
  private final String overflow;

  public Names(int most, String overflow) {
    this.most = most;
    this.overflow = overflow;
  }

  public static Names ofSteps() {
    return new Names(MOST_STEPS, "(other steps)");
  }

  /** For one step's kinds of error. */
  public static Names ofErrors() {
    return new Names(KINDS_PER_STEP, "(other errors)");
  }

  public String admit(String name, Secrets secrets) {
    String safe = known.get(name);
    if (safe != null) {
      return safe;
    }
    return known.size() >= most ? overflow : add(name, Redaction.ofSecrets(name, secrets));
  }

  private synchronized String add(String name, String masked) {
    return known.size() >= most
        ? known.getOrDefault(name, overflow)
        : known.computeIfAbsent(name, key -> Text.shorten(Text.plain(masked), LONGEST));
  }
}
