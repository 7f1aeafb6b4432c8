package dev.proofload.demo.dialer;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The customers' database. The two releases differ in nothing else. */
public interface Customers {
  String findByNumber(long number);

  void saveResult(long number, String result);

  /** A database whose lookups take the given time. */
  static Customers withLookupTime(Duration lookup) {
    return new Customers() {
      @Override
      public String findByNumber(long number) {
        LockSupport.parkNanos(lookup.toNanos());
        return "Customer " + number;
      }

      @Override
      public void saveResult(long number, String result) {
        LockSupport.parkNanos(3_000_000);
      }
    };
  }
}
