package dev.proofload.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Result.ErrorCount;
import dev.proofload.Scenario;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** Short runs through the real engine. */
final class HttpRuns {
  interface Script {
    void run(Http http) throws Exception;
  }

  static final HttpOptions DEFAULTS = HttpOptions.defaults();

  private HttpRuns() {}

  static Plan plan(int users, int iterations, Scenario scenario) {
    return Plan.of("test", () -> scenario, Load.iterations(users, iterations));
  }

  static Result once(String base, Script script) {
    return once(base, DEFAULTS, script);
  }

  /** Runs one iteration, and lets an assertion that fails in it fail the test. */
  static Result once(String base, HttpOptions options, Script script) {
    AtomicReference<AssertionError> wrong = new AtomicReference<>();
    Scenario scenario =
        user -> {
          try {
            script.run(Http.of(user, base));
          } catch (AssertionError e) {
            wrong.set(e);
          }
        };
    Result result = plan(1, 1, scenario).using(options).run();
    if (wrong.get() != null) {
      throw wrong.get();
    }
    return result;
  }

  static Result passing(String base, Script script) {
    return passing(base, DEFAULTS, script);
  }

  static Result passing(String base, HttpOptions options, Script script) {
    Result result = once(base, options, script);
    assertThat(result.errors()).isEmpty();
    assertThat(result.iterations().ok()).isEqualTo(1);
    return result;
  }

  static Response send(String base, HttpOptions options, Function<Http, Request> request) {
    AtomicReference<Response> response = new AtomicReference<>();
    passing(base, options, http -> response.set(request.apply(http).send()));
    return response.get();
  }

  static ErrorCount error(Result result) {
    assertThat(result.passed()).isFalse();
    assertThat(result.errors()).hasSize(1);
    return result.errors().getFirst();
  }
}
