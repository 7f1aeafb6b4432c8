package dev.proofload.examples;

import dev.proofload.Scenario;
import dev.proofload.User;
import java.math.BigInteger;

/** Any code can be a step: a client library, a queue, an algorithm. */
public class Ex02AnyCode implements Scenario {
  @Override
  public void run(User user) {
    // The same --seed gives each user the same numbers again.
    BigInteger from = BigInteger.valueOf(user.random().nextLong(1L << 60));
    BigInteger prime = user.call("find a prime", from::nextProbablePrime);
    user.count("numbers passed over", prime.subtract(from).longValueExact());
  }
}
