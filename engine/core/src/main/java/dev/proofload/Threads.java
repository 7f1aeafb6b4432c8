package dev.proofload;

/** The kind of thread that users run on. */
public enum Threads {
  /** Virtual threads that share a carrier with their connections: the fastest for HTTP. */
  LOOP,
  /** Virtual threads on the JDK's scheduler. */
  VIRTUAL,
  /** One operating system thread for each user. */
  PLATFORM
}
