package dev.proofload.demo;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The checkout that a person clicks through. Its baskets and CSRF tokens belong to one session, so
 * a recording of it replays only if they are saved from the replies.
 */
final class CheckoutPages {
  private static final int ITEMS_SHOWN = 5;

  private final AtomicLong baskets = new AtomicLong();
  private final SignedTokens tokens;

  CheckoutPages(SignedTokens tokens) {
    this.tokens = tokens;
  }

  DemoResponse itemsPage(DemoRequest request) {
    return requireLogin(
        request,
        (user, csrf) ->
            DemoResponse.page(
                """
                <h1>Hello, %s</h1>
                <form method="post" action="/baskets">
                  <input type="hidden" name="_csrf" value="%s">
                  <select name="item">%s</select>
                  <input name="quantity" type="number" value="1" min="1"> <button>Buy</button>
                </form>
                """
                    .formatted(user, csrf, options())));
  }

  DemoResponse newBasket(DemoRequest request) {
    return requireCsrf(
        request,
        (user, csrf) ->
            DemoResponse.redirect(
                "/baskets/"
                    + tokens.issue("basket " + csrf, Long.toString(baskets.incrementAndGet()))));
  }

  DemoResponse basket(DemoRequest request) {
    return requireLogin(
        request,
        (user, csrf) ->
            basketPage(
                request,
                csrf,
                number ->
                    """
                    <h1>Basket %s</h1>
                    <form method="post" action="/baskets/%s/pay">
                      <input type="hidden" name="_csrf" value="%s">
                      <input name="address" placeholder="Address"> <button>Pay</button>
                    </form>
                    """
                        .formatted(number, request.id(), csrf)));
  }

  DemoResponse pay(DemoRequest request) {
    String thanks = "<h1>Paid. Thank you!</h1> <a href=\"/shop\">Buy more</a>";
    return requireCsrf(request, (user, csrf) -> basketPage(request, csrf, number -> thanks));
  }

  /** Renders a page for the basket's number, if the basket belongs to this session. */
  private DemoResponse basketPage(DemoRequest request, String csrf, UnaryOperator<String> html) {
    return tokens
        .verify("basket " + csrf, request.id())
        .map(basket -> DemoResponse.page(html.apply(basket.subject())))
        .orElseGet(() -> DemoResponse.error(404, "no such basket"));
  }

  private DemoResponse requireCsrf(
      DemoRequest request, BiFunction<String, String, DemoResponse> page) {
    return requireLogin(
        request,
        (user, csrf) ->
            request.field("_csrf").equals(csrf)
                ? page.apply(user, csrf)
                : DemoResponse.error(403, "the form's _csrf does not belong to this session"));
  }

  /** Renders a page for the logged-in user's name and CSRF token. */
  private DemoResponse requireLogin(
      DemoRequest request, BiFunction<String, String, DemoResponse> page) {
    String cookie = request.cookie("session");
    return tokens
        .verify("session", cookie)
        .map(session -> page.apply(session.subject(), tokens.sign("csrf", cookie)))
        .orElseGet(
            () ->
                request.route().startsWith("GET")
                    ? DemoResponse.redirect("/login")
                    : DemoResponse.error(401, "log in first"));
  }

  private static String options() {
    return IntStream.rangeClosed(1, ITEMS_SHOWN)
        .mapToObj(id -> "<option value=\"%s\">%s</option>".formatted(id, ShopApi.name(id)))
        .collect(Collectors.joining());
  }
}
