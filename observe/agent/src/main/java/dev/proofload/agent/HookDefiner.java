package dev.proofload.agent;

import java.lang.invoke.MethodHandles;
import java.util.function.Function;

/** Adds a class to {@code java.lang}, which must be open to this class's loader. */
public final class HookDefiner implements Function<byte[], Class<?>> {
  public HookDefiner() {}

  @Override
  public Class<?> apply(byte[] classFile) {
    try {
      return MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup())
          .defineClass(classFile);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
