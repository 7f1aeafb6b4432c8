package dev.proofload.http.wire;

/** A connection, or an attempt at one, as its pool sees it. Only the loop calls these. */
interface Connection {
  /** Whether it leads where the exchange goes, and has room for it. */
  boolean takes(Exchange exchange);

  /** Readies it for an exchange, or returns false if the server may be about to close it. */
  default boolean resume() {
    return true;
  }

  void start(Exchange exchange);

  /** Forgets an exchange without finishing it. */
  void abandon(Exchange exchange);

  boolean idle();

  /** Whether it is too new to have gone stale. */
  boolean fresh();

  void close();
}
