package dev.proofload.junit;

import dev.proofload.spi.ProtocolContext;
import dev.proofload.spi.StepSpan;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * Times the bodies of one run of a test method. Nothing else that the user does is measured. A step
 * stays open after its body, since extensions and {@code @AfterEach} decide its outcome.
 */
final class TestBodyTimer implements InvocationInterceptor {
  /** A step, and when its body ended. */
  record TimedStep(StepSpan span, long end) {}

  private final ProtocolContext context;
  final String name;

  // Guarded, because @Timeout may run a body on another thread, and leave it there.
  private @Nullable StepSpan running;
  private @Nullable TimedStep finished;

  TestBodyTimer(ProtocolContext context, String name) {
    this.context = context;
    this.name = name;
  }

  @Override
  public void interceptTestMethod(
      Invocation<@Nullable Void> body,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    time(body);
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<@Nullable Void> body,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    time(body);
  }

  @Override
  public void interceptDynamicTest(
      Invocation<@Nullable Void> body, DynamicTestInvocationContext call, ExtensionContext context)
      throws Throwable {
    time(body);
  }

  /** Hands over the latest body's step; null if none has begun since the last call. */
  synchronized @Nullable TimedStep take() {
    if (running != null) {
      stop(running);
    }
    TimedStep taken = finished;
    finished = null;
    return taken;
  }

  /** A step of no length, for a failure that no body caused. */
  TimedStep emptyStep() {
    StepSpan span = start();
    stop(span);
    take();
    return new TimedStep(span, span.start());
  }

  private void time(Invocation<@Nullable Void> body) throws Throwable {
    StepSpan span = start();
    try {
      body.proceed();
    } finally {
      stop(span);
    }
  }

  private synchronized StepSpan start() {
    context.resume();
    try {
      StepSpan span = context.begin(name);
      running = span;
      return span;
    } finally {
      if (running == null) {
        context.suspend();
      }
    }
  }

  private synchronized void stop(StepSpan span) {
    if (span.equals(running)) {
      finished = new TimedStep(span, context.now());
      running = null;
      context.suspend();
    }
  }
}
