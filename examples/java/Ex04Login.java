package dev.proofload.examples;

import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.http.Http;

/** {@code start} runs once per user and is not measured, so log in there. */
public class Ex04Login implements Scenario {
  private Http http;

  @Override
  public void start(User user) {
    http = Http.of(user, user.setting("base"));
    String csrf = http.get("/login").send().css("input[name=_csrf]", "value");
    http.post("/login")
        .form("user", "user" + user.id())
        .form("password", "secret" + user.id())
        .form("_csrf", csrf)
        .send();
  }

  @Override
  public void run(User user) {
    http.get("/account").send(); // The session sends its cookie.
  }
}
