package dev.proofload.http;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.User;
import dev.proofload.http.message.HttpTemplate;
import dev.proofload.http.message.Url;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One user's HTTP session: its connections, cookies and options.
 *
 * <p>A template is a path, which is added to the base URL, or a whole URL. Each {@code {name}} in
 * it takes the next value, encoded for its place. The request's step is named by the method and the
 * template's path, so put what varies into values.
 */
public final class Http implements AutoCloseable {
  private static final int MAX_PARALLEL_REQUESTS = 100;

  private record Key(String base) {}

  private final HttpSession session;

  private Http(User user, String base) {
    session = new HttpSession(user, base, this);
  }

  /** This user's session for a base URL: the same one each time, and closed with the user. */
  public static Http of(User user, String base) {
    return user.resource(new Key(base), () -> new Http(user, base));
  }

  /** This user's session with no base, for requests that each give a whole URL. */
  public static Http of(User user) {
    return of(user, "");
  }

  /**
   * Checks a URL before any load.
   *
   * @return the URL without its login and query, which is safe to show
   * @throws BadInput if it is not an HTTP URL
   */
  public static String checkUrl(String url) {
    Url parsed = Url.parse(url);
    return parsed.origin() + HttpTemplate.withoutParameters(parsed.path());
  }

  /** Changes this session's options, which begin as the plan's. */
  public Http configure(UnaryOperator<HttpOptions> change) {
    session.setOptions(change.apply(session.options()));
    return this;
  }

  public Request get(String template, Object... values) {
    return request("GET", template, values);
  }

  public Request post(String template, Object... values) {
    return request("POST", template, values);
  }

  public Request put(String template, Object... values) {
    return request("PUT", template, values);
  }

  public Request patch(String template, Object... values) {
    return request("PATCH", template, values);
  }

  public Request delete(String template, Object... values) {
    return request("DELETE", template, values);
  }

  public Request head(String template, Object... values) {
    return request("HEAD", template, values);
  }

  public Request request(String method, String template, Object... values) {
    return new Request(session, HttpTemplate.of(method, template, session.base), values);
  }

  public List<Response> all(Request... requests) {
    return all(List.of(requests));
  }

  /**
   * Sends requests at once, each as its own step, and waits for all of them.
   *
   * @return the responses in the same order
   * @throws Failure the first request's failure, if any failed
   */
  public List<Response> all(List<Request> requests) {
    if (requests.size() > MAX_PARALLEL_REQUESTS) {
      throw new BadInput(
          "One user cannot send %s requests at once. Send up to %s, or add users."
              .formatted(requests.size(), MAX_PARALLEL_REQUESTS));
    }
    return ParallelCalls.send(session.context, requests);
  }

  /** The value of a cookie that this session holds. */
  public Optional<String> cookie(String name) {
    session.enterIteration();
    return Optional.ofNullable(session.cookieJar.value(name, session.context.now()));
  }

  /** Sets a cookie for the base URL's host, as if the server had. */
  public Http cookie(String name, String value) {
    session.setCookie(name, value);
    return this;
  }

  public Http clearCookies() {
    session.cookieJar.clear();
    return this;
  }

  /** Closes the connections and streams. A later request connects again. */
  @Override
  public void close() {
    session.pool.close();
  }
}
