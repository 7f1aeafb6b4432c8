package dev.proofload.agent;

import dev.proofload.agent.hook.ProofloadHook;
import dev.proofload.timing.AgentLog;
import dev.proofload.timing.AgentOptions;
import dev.proofload.timing.recorder.CallFrame;
import dev.proofload.timing.recorder.CallRecorder;
import dev.proofload.timing.recorder.MethodRegistry;
import dev.proofload.timing.wire.AgentServer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one agent of a JVM, however often it is attached. */
public final class Installation extends ProofloadHook {
  private final CallRecorder recorder = new CallRecorder(new MethodRegistry(SWITCHES));
  private final TimingTransformer transformer = new TimingTransformer(recorder.registry());
  private final Instrumentation jvm;
  private @Nullable AgentServer agentServer;

  private Installation(Instrumentation jvm) {
    this.jvm = jvm;
  }

  public static Installation of(Instrumentation jvm) {
    Installation installation = new Installation(jvm);
    installed = installation;
    jvm.addTransformer(installation.transformer, true);
    return installation;
  }

  @Override
  public Object enter(int id) {
    return recorder.enter(id);
  }

  @Override
  public void exit(Object call, boolean threw) {
    recorder.exit((CallFrame) call, threw);
  }

  /**
   * Adds the methods that the options select to those being timed. Returns an error message, or an
   * empty string.
   */
  @Override
  public synchronized String apply(String text) {
    AgentOptions options = AgentOptions.parse(text);
    options.off().forEach(pattern -> recorder.registry().setEnabled(pattern, false));
    MethodSelector selector = new MethodSelector(options);
    transformer.add(selector);
    retransform(
        Stream.<Class<?>>of(jvm.getAllLoadedClasses())
            .filter(type -> jvm.isModifiableClass(type) && selector.mayMatch(type))
            .toList());
    if (agentServer != null && agentServer.listensAs(options)) {
      return "";
    } else if (agentServer != null) {
      agentServer.close();
    }
    agentServer = new AgentServer(recorder, options);
    return agentServer.start().orElse("");
  }

  /**
   * Retransforms in batches, since each call pauses the application. One failing class fails its
   * whole batch, which is then split in half and retried.
   */
  private void retransform(List<Class<?>> types) {
    try {
      if (!types.isEmpty()) {
        jvm.retransformClasses(types.toArray(Class<?>[]::new));
      }
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
      if (types.size() == 1) {
        AgentLog.warn(types.get(0).getName() + " is not timed: " + e + ".");
      } else {
        retransform(types.subList(0, types.size() / 2));
        retransform(types.subList(types.size() / 2, types.size()));
      }
    }
  }
}
