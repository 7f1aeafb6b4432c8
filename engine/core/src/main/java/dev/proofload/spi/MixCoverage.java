package dev.proofload.spi;

import dev.proofload.User;
import java.util.Optional;

/** Picks the branches of a mix in a single try, so that each of them runs at least once. */
public interface MixCoverage {
  /** Runs the branch at an index. */
  @FunctionalInterface
  interface Runner {
    void run(int index) throws Exception;
  }

  /** The engine's users are of this type. */
  interface Provider {
    Optional<MixCoverage> mixCoverage();
  }

  /** Present only within the iterations of a single try. */
  static Optional<MixCoverage> of(User user) {
    return user instanceof Provider provider ? provider.mixCoverage() : Optional.empty();
  }

  /**
   * Runs the first branch of a mix that has something left to try, or else its first.
   *
   * @param mix equal each time that the same mix is reached
   */
  void runNext(Object mix, int size, Runner runner) throws Exception;
}
