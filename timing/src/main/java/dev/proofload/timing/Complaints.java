package dev.proofload.timing;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Tells of trouble on standard error. It is the application's, so only a few lines ever go there.
 */
public final class Complaints {
  private static final int MOST = 10;
  private static final AtomicInteger SAID = new AtomicInteger();

  private Complaints() {}

  public static void say(String sentence) {
    int before = SAID.getAndUpdate(said -> Math.min(MOST, said + 1));
    if (before < MOST) {
      String last = before == MOST - 1 ? " Further messages are left out." : "";
      System.err.println("proofload agent: " + sentence + last);
    }
  }
}
