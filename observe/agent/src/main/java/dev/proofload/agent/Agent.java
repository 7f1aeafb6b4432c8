package dev.proofload.agent;

import dev.proofload.timing.AgentLog;
import dev.proofload.timing.AgentOptions;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The agent's entry points. The rest runs in its own class loader, so that the JDK packages opened
 * to the agent are not opened to the application.
 */
public final class Agent {
  /**
   * The system property from which the attaching process reads the error; empty if there was none.
   */
  private static final String ERROR_PROPERTY = "proofload.agent.trouble";

  private static final String HOOK_CLASS = "java.lang.ProofloadHook";

  private Agent() {}

  public static void premain(@Nullable String options, Instrumentation jvm) {
    String error = start(options, jvm);
    if (!error.isEmpty()) {
      AgentLog.warn(error);
    }
  }

  public static void agentmain(@Nullable String options, Instrumentation jvm) {
    System.setProperty(ERROR_PROPERTY, start(options, jvm));
  }

  /** Never throws, since an exception in premain would abort the application's start. */
  private static synchronized String start(@Nullable String given, Instrumentation jvm) {
    String options = Objects.requireNonNullElse(given, "");
    try {
      AgentOptions.parse(options);
    } catch (IllegalArgumentException e) {
      return e.getMessage() + " The agent was not started.";
    }
    try {
      return installation(jvm).apply(options);
    } catch (ReflectiveOperationException | IOException | RuntimeException | LinkageError e) {
      return "The agent could not start: " + Objects.requireNonNullElse(e.getCause(), e) + ".";
    }
  }

  @SuppressWarnings("unchecked") // The JDK's types are the only ones that both loaders share.
  private static UnaryOperator<String> installation(Instrumentation jvm)
      throws ReflectiveOperationException, IOException {
    try {
      Object installed = Class.forName(HOOK_CLASS, true, null).getField("installed").get(null);
      return (UnaryOperator<String>) Objects.requireNonNull(installed, "an earlier start failed");
    } catch (ClassNotFoundException first) {
      URL jar = Agent.class.getProtectionDomain().getCodeSource().getLocation();
      ClassLoader own =
          new URLClassLoader("proofload", new URL[] {jar}, ClassLoader.getPlatformClassLoader());
      Map<String, Set<Module>> opens = Map.of("java.lang", Set.of(own.getUnnamedModule()));
      jvm.redefineModule(Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
      try (InputStream hook = own.getResourceAsStream(HOOK_CLASS.replace('.', '/') + ".class")) {
        Object definer = own.loadClass(HookDefiner.class.getName()).getConstructor().newInstance();
        var unused = ((Function<byte[], Class<?>>) definer).apply(hook.readAllBytes());
      }
      return (UnaryOperator<String>)
          own.loadClass(Agent.class.getPackageName() + ".Installation")
              .getMethod("of", Instrumentation.class)
              .invoke(null, jvm);
    }
  }
}
