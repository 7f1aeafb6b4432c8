package dev.proofload.timing;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Writes warnings to standard error. That stream belongs to the application, so only a few lines
 * are ever written.
 */
public final class AgentLog {
  private static final int MAX_MESSAGES = 10;
  private static final AtomicInteger PRINTED = new AtomicInteger();

  private AgentLog() {}

  public static void warn(String sentence) {
    int before = PRINTED.getAndUpdate(printed -> Math.min(MAX_MESSAGES, printed + 1));
    if (before < MAX_MESSAGES) {
      String last = before == MAX_MESSAGES - 1 ? " Further messages are left out." : "";
      System.err.println("proofload agent: " + sentence + last);
    }
  }
}
