package dev.proofload.importers.results;

import dev.proofload.figures.MethodName;
import org.jspecify.annotations.Nullable;

/**
 * One timed piece of work in another tool's log, with its text as it stands there.
 *
 * @param group whether it wraps other rows
 * @param method the target's method, if that is what was timed
 * @param nanos negative if the clock was set back while it ran
 * @param error null if it succeeded
 */
record Row(
    String name, boolean group, @Nullable MethodName method, long nanos, @Nullable Trouble error) {
  /**
   * Why a row failed. The kind holds no ids.
   *
   * @param inherited whether it is a group's, and a row inside the group has counted the failure
   */
  record Trouble(String kind, String message, boolean inherited) {
    Trouble(String kind, String message) {
      this(kind, message, false);
    }
  }

  Row withInheritedFailure() {
    return error == null
        ? this
        : new Row(name, group, method, nanos, new Trouble(error.kind, error.message, true));
  }
}
