package dev.proofload.cluster;

import dev.proofload.jvm.GcTuning;
import java.util.List;
import java.util.Map;

/**
 * All that a node needs to build a plan for itself. Its arguments and environment may hold secrets,
 * so it is only ever in memory. Paths are the coordinator's, and absolute.
 *
 * @param folders those to make even if they hold no file; the first is the working folder
 */
record NodeJob(
    List<String> arguments,
    Map<String, String> environment,
    List<String> folders,
    List<File> files,
    GcTuning tuning) {

  record File(String path, String hash, boolean executable) {}

  @Override
  public String toString() {
    return "a job with " + files.size() + " files";
  }
}
