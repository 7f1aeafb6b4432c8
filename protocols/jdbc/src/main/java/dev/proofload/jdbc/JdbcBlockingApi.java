package dev.proofload.jdbc;

import dev.proofload.spi.BlockingApi;

/** Drivers have their own sockets and may block, so code that uses {@link Jdbc} may too. */
public final class JdbcBlockingApi implements BlockingApi {
  @Override
  public String packageName() {
    return JdbcBlockingApi.class.getPackageName();
  }
}
