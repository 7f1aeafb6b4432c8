package dev.proofload.agent.hook;

import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The only class that instrumented code refers to. The build moves it to {@code java.lang}, the one
 * package that every class loader and every module can see.
 */
public abstract class ProofloadHook implements UnaryOperator<String> {
  /**
   * A switch for each method. The field is a constant, so that a disabled call costs only one array
   * read.
   */
  public static final AtomicIntegerArray SWITCHES = new AtomicIntegerArray(50_000);

  /** Set once, before any class is changed. Applying it to options configures the agent. */
  public static volatile @Nullable ProofloadHook installed;

  protected ProofloadHook() {}

  public abstract Object enter(int id);

  public abstract void exit(Object call, boolean threw);
}
