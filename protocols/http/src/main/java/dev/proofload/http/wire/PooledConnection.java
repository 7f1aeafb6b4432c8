package dev.proofload.http.wire;

/** A connection, or an attempt at one, as its pool sees it. Only the loop calls these. */
interface PooledConnection {
  /** Whether it leads where the exchange goes, and has room for it. */
  boolean accepts(HttpExchange exchange);

  /** Readies it for an exchange, or returns false if the server may be about to close it. */
  default boolean tryReuse() {
    return true;
  }

  void start(HttpExchange exchange);

  /** Forgets an exchange without finishing it. */
  void abandon(HttpExchange exchange);

  boolean idle();

  /** Whether it is too new to have gone stale. */
  boolean fresh();

  void close();
}
