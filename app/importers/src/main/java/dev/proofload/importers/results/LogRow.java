package dev.proofload.importers.results;

import dev.proofload.metrics.MethodName;
import org.jspecify.annotations.Nullable;

/**
 * One timed piece of work in another tool's log, with its text as it stands there.
 *
 * @param group whether it wraps other rows
 * @param method the target's method, if that is what was timed
 * @param nanos negative if the clock was set back while it ran
 * @param error null if it succeeded
 */
record LogRow(
    String name, boolean group, @Nullable MethodName method, long nanos, @Nullable RowError error) {
  /**
   * Why a row failed. The kind holds no ids.
   *
   * @param inherited whether it is a group's, and a row inside the group has counted the failure
   */
  record RowError(String kind, String message, boolean inherited) {
    RowError(String kind, String message) {
      this(kind, message, false);
    }
  }

  LogRow withInheritedFailure() {
    return error == null
        ? this
        : new LogRow(name, group, method, nanos, new RowError(error.kind, error.message, true));
  }
}
