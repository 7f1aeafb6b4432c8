package dev.proofload.junit;

import dev.proofload.spi.Instruments;
import dev.proofload.spi.Span;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * Times the bodies of one run of a test method. The user is outside the figures at all other times.
 * A step stays open after its body, since extensions and {@code @AfterEach} decide its outcome.
 */
final class Body implements InvocationInterceptor {
  /** A step, and when its body ended. */
  record Timed(Span span, long end) {}

  private final Instruments instruments;
  final String name;

  // Guarded, because @Timeout may run a body on another thread, and leave it there.
  private @Nullable Span running;
  private @Nullable Timed finished;

  Body(Instruments instruments, String name) {
    this.instruments = instruments;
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
  synchronized @Nullable Timed take() {
    if (running != null) {
      stop(running);
    }
    Timed taken = finished;
    finished = null;
    return taken;
  }

  /** A step of no length, for a failure that no body caused. */
  Timed empty() {
    Span span = start();
    stop(span);
    take();
    return new Timed(span, span.start());
  }

  private void time(Invocation<@Nullable Void> body) throws Throwable {
    Span span = start();
    try {
      body.proceed();
    } finally {
      stop(span);
    }
  }

  private synchronized Span start() {
    instruments.resume();
    try {
      Span span = instruments.begin(name);
      running = span;
      return span;
    } finally {
      if (running == null) {
        instruments.suspend();
      }
    }
  }

  private synchronized void stop(Span span) {
    if (span.equals(running)) {
      finished = new Timed(span, instruments.now());
      running = null;
      instruments.suspend();
    }
  }
}
