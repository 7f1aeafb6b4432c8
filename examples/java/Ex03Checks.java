package dev.proofload.examples;

import dev.proofload.Failure;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.http.Http;

/** A check is an {@code if} that throws. A failure's kind groups errors, so it holds no ids. */
public class Ex03Checks implements Scenario {
  @Override
  public void run(User user) {
    String asked = Integer.toString(user.random().nextInt(1, 5001));
    String got = Http.of(user, user.setting("base")).get("/items/{id}", asked).send().json("$.id");
    if (!got.equals(asked)) {
      throw new Failure("wrong item", "asked for " + asked + " and got " + got);
    }
  }
}
