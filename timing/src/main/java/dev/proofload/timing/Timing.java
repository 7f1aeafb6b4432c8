package dev.proofload.timing;

import dev.proofload.timing.recorder.Catalog;
import dev.proofload.timing.recorder.Recorder;
import dev.proofload.timing.wire.Listener;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Times the calls to an interface without an agent. The first call starts the listener that {@code
 * --probe agent://…} reads, with the options in the system property {@code proofload.timing}.
 */
public final class Timing {
  private static final Recorder RECORDER = start();

  private Timing() {}

  /** Something that does what {@code target} does, and times each method of the interface. */
  public static <T> T wrap(Class<T> type, T target) {
    return TimedCalls.proxy(RECORDER, type, target);
  }

  private static Recorder start() {
    Recorder recorder = new Recorder(new Catalog(new AtomicIntegerArray(Catalog.MOST)));
    try {
      Options options = Options.parse(System.getProperty("proofload.timing", ""));
      options.off().forEach(pattern -> recorder.catalog().decide(pattern, false));
      new Listener(recorder, options).start().ifPresent(Complaints::say);
    } catch (IllegalArgumentException e) {
      Complaints.say(e.getMessage() + " The timings cannot be read.");
    }
    return recorder;
  }
}
