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
final class Till {
  private static final int SHOWN = 5;

  private final AtomicLong baskets = new AtomicLong();
  private final Tickets tickets;

  Till(Tickets tickets) {
    this.tickets = tickets;
  }

  Reply shelf(Call call) {
    return loggedIn(
        call,
        (user, csrf) ->
            Reply.page(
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

  Reply newBasket(Call call) {
    return posted(
        call,
        (user, csrf) ->
            Reply.redirect(
                "/baskets/"
                    + tickets.issue("basket " + csrf, Long.toString(baskets.incrementAndGet()))));
  }

  Reply basket(Call call) {
    return loggedIn(
        call,
        (user, csrf) ->
            basketPage(
                call,
                csrf,
                number ->
                    """
                    <h1>Basket %s</h1>
                    <form method="post" action="/baskets/%s/pay">
                      <input type="hidden" name="_csrf" value="%s">
                      <input name="address" placeholder="Address"> <button>Pay</button>
                    </form>
                    """
                        .formatted(number, call.id(), csrf)));
  }

  Reply pay(Call call) {
    String thanks = "<h1>Paid. Thank you!</h1> <a href=\"/shop\">Buy more</a>";
    return posted(call, (user, csrf) -> basketPage(call, csrf, number -> thanks));
  }

  /** Makes a page of the basket's number, if the basket is this session's. */
  private Reply basketPage(Call call, String csrf, UnaryOperator<String> html) {
    return tickets
        .check("basket " + csrf, call.id())
        .map(basket -> Reply.page(html.apply(basket.subject())))
        .orElseGet(() -> Reply.error(404, "no such basket"));
  }

  private Reply posted(Call call, BiFunction<String, String, Reply> page) {
    return loggedIn(
        call,
        (user, csrf) ->
            call.field("_csrf").equals(csrf)
                ? page.apply(user, csrf)
                : Reply.error(403, "the form's _csrf does not belong to this session"));
  }

  /** Makes a page of the user's name and CSRF token. */
  private Reply loggedIn(Call call, BiFunction<String, String, Reply> page) {
    String cookie = call.cookie("session");
    return tickets
        .check("session", cookie)
        .map(session -> page.apply(session.subject(), tickets.sign("csrf", cookie)))
        .orElseGet(
            () ->
                call.route().startsWith("GET")
                    ? Reply.redirect("/login")
                    : Reply.error(401, "log in first"));
  }

  private static String options() {
    return IntStream.rangeClosed(1, SHOWN)
        .mapToObj(id -> "<option value=\"%s\">%s</option>".formatted(id, Store.name(id)))
        .collect(Collectors.joining());
  }
}
