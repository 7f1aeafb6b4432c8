package dev.proofload.agent;

import dev.proofload.agent.hook.ProofloadHook;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * The code that is copied around each timed method. It sees neither arguments nor results, and what
 * it throws itself, such as a stack overflow, never reaches the application.
 */
final class TimingAdvice {
  /** The method's id in the registry. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface MethodId {}

  private TimingAdvice() {}

  @Advice.OnMethodEnter(suppress = Throwable.class)
  static @Nullable Object enter(@MethodId int id) {
    ProofloadHook hook = ProofloadHook.SWITCHES.get(id) == 0 ? null : ProofloadHook.installed;
    return hook == null ? null : hook.enter(id);
  }

  @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
  static void exit(@Advice.Enter @Nullable Object call, @Advice.Thrown @Nullable Throwable thrown) {
    if (call != null) {
      ProofloadHook hook = ProofloadHook.installed;
      if (hook != null) {
        hook.exit(call, thrown != null);
      }
    }
  }
}
