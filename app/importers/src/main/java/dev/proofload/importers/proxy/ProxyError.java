package dev.proofload.importers.proxy;

/** The proxy's own answer to a request that it cannot pass on. It is never recorded. */
final class ProxyError extends Exception {
  private static final long serialVersionUID = 1;

  final int status;

  ProxyError(int status, String why) {
    super(why);
    this.status = status;
  }
}
