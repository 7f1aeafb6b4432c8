package dev.proofload.timing;

import dev.proofload.timing.recorder.CallRecorder;
import dev.proofload.timing.recorder.MethodRegistry;
import dev.proofload.timing.wire.AgentServer;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Times the calls to an interface without an agent. The first call starts the listener that {@code
 * --probe agent://…} reads, with the options in the system property {@code proofload.timing}.
 */
public final class Timing {
  private static final CallRecorder RECORDER = start();

  private Timing() {}

  /** A proxy that forwards to {@code target}, and times each method of the interface. */
  public static <T> T wrap(Class<T> type, T target) {
    return TimingHandler.proxy(RECORDER, type, target);
  }

  private static CallRecorder start() {
    CallRecorder recorder =
        new CallRecorder(new MethodRegistry(new AtomicIntegerArray(MethodRegistry.MAX_METHODS)));
    try {
      AgentOptions options = AgentOptions.parse(System.getProperty("proofload.timing", ""));
      options.off().forEach(pattern -> recorder.registry().setEnabled(pattern, false));
      new AgentServer(recorder, options).start().ifPresent(AgentLog::warn);
    } catch (IllegalArgumentException e) {
      AgentLog.warn(e.getMessage() + " The timings cannot be read.");
    }
    return recorder;
  }
}
