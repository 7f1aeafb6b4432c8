package dev.proofload.junit;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.spi.TargetProvider;
import java.util.List;

/** Provides {@code --junit}, whose values are the selectors of {@link JUnitTests#plan}. */
public final class JUnitTargetProvider implements TargetProvider {
  @Override
  public String scheme() {
    return "junit";
  }

  @Override
  public Plan plan(List<String> selectors, Load load) {
    return JUnitTests.plan(load, selectors.toArray(String[]::new));
  }
}
