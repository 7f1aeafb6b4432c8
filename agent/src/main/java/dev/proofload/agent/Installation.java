package dev.proofload.agent;

import dev.proofload.agent.hook.ProofloadHook;
import dev.proofload.timing.Complaints;
import dev.proofload.timing.Options;
import dev.proofload.timing.recorder.Call;
import dev.proofload.timing.recorder.Catalog;
import dev.proofload.timing.recorder.Recorder;
import dev.proofload.timing.wire.Listener;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one agent of a JVM, however often it is attached. */
public final class Installation extends ProofloadHook {
  private final Recorder recorder = new Recorder(new Catalog(SWITCHES));
  private final Weaver weaver = new Weaver(recorder.catalog());
  private final Instrumentation jvm;
  private @Nullable Listener listener;

  private Installation(Instrumentation jvm) {
    this.jvm = jvm;
  }

  public static Installation of(Instrumentation jvm) {
    Installation installation = new Installation(jvm);
    installed = installation;
    jvm.addTransformer(installation.weaver, true);
    return installation;
  }

  @Override
  public Object enter(int id) {
    return recorder.enter(id);
  }

  @Override
  public void exit(Object call, boolean threw) {
    recorder.exit((Call) call, threw);
  }

  /** Adds what some options choose to what is timed, and says what went wrong, if anything did. */
  @Override
  public synchronized String apply(String text) {
    Options options = Options.parse(text);
    options.off().forEach(pattern -> recorder.catalog().decide(pattern, false));
    Selection selection = new Selection(options);
    weaver.add(selection);
    reweave(
        Stream.<Class<?>>of(jvm.getAllLoadedClasses())
            .filter(type -> jvm.isModifiableClass(type) && selection.mayTake(type))
            .toList());
    if (listener != null && listener.serves(options)) {
      return "";
    } else if (listener != null) {
      listener.close();
    }
    listener = new Listener(recorder, options);
    return listener.start().orElse("");
  }

  /** Each batch stops the application once, and one class that fails spoils its whole batch. */
  private void reweave(List<Class<?>> types) {
    try {
      if (!types.isEmpty()) {
        jvm.retransformClasses(types.toArray(Class<?>[]::new));
      }
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
      if (types.size() == 1) {
        Complaints.say(types.get(0).getName() + " is not timed: " + e + ".");
      } else {
        reweave(types.subList(0, types.size() / 2));
        reweave(types.subList(types.size() / 2, types.size()));
      }
    }
  }
}
