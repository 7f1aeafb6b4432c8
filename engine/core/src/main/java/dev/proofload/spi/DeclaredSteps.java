package dev.proofload.spi;

import java.util.List;

/** A scenario that knows its steps before it runs, so that a result can name those never run. */
public interface DeclaredSteps {
  /**
   * The steps and groups that an iteration can run, each once. It leaves out those of a start or
   * stop, and names that are only known at run time. The names are as the engine records them,
   * except that it also masks any user's secret in a name.
   */
  default List<String> stepNames() {
    return List.of();
  }
}
