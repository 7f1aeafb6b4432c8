package dev.proofload.http.loop;

import java.lang.reflect.Constructor;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Virtual threads on a scheduler of our own. The JDK keeps that constructor private, so it takes
 * {@code --add-opens java.base/java.lang=ALL-UNNAMED}, which the launcher passes.
 */
final class CustomSchedulers {
  private static final @Nullable Constructor<?> BUILDER = findConstructor();

  private CustomSchedulers() {}

  static boolean available() {
    return BUILDER != null;
  }

  static Thread newThread(Executor scheduler, Runnable task) {
    if (BUILDER == null) {
      throw new IllegalStateException("Custom schedulers are closed");
    }
    try {
      return ((Thread.Builder.OfVirtual) BUILDER.newInstance(scheduler)).unstarted(task);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot make a virtual thread", e);
    }
  }

  private static @Nullable Constructor<?> findConstructor() {
    try {
      Constructor<?> builder =
          Class.forName("java.lang.ThreadBuilders$VirtualThreadBuilder")
              .getDeclaredConstructor(Executor.class);
      if (!builder.trySetAccessible()) {
        return null;
      }
      // The JDK's socket pollers are virtual threads that inherit the scheduler of whoever first
      // needs them. Start them here, before any user could.
      Class.forName("sun.nio.ch.Poller");
      return builder;
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }
}
