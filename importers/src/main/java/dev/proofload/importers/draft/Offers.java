package dev.proofload.importers.draft;

import dev.proofload.importers.draft.Offer.Place;
import dev.proofload.store.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamContext;

/** Finds, in one reply, the values that some request sends. */
final class Offers {
  private static final Pattern ROUTINE =
      Pattern.compile(
          "(?i)set-cookie|date|expires|last-modified|server|vary|via|age|cache-control|content-.*|access-control-.*");
  private static final Pattern WRAPPER =
      Pattern.compile("|data|results?|items|payload|content|response|value|nodes?|edges|records");
  private static final Pattern WORD = Pattern.compile("[A-Za-z_][\\w-]*");

  /** Checking a pattern or a selector reads the reply again, so one reply gets only so many. */
  private static final int MOST_CHECKS = 500;

  final List<Offer> found = new ArrayList<>();

  /** The names of the page's password fields. */
  final List<String> passwords = new ArrayList<>();

  private final Call call;
  private final Set<String> wanted;
  private final Set<String> offered = new HashSet<>();
  final String noun;
  private final Patterns patterns;
  private int checks;

  Offers(Call call, Set<String> wanted) {
    this.call = call;
    this.wanted = wanted;
    noun = Words.noun(call.url().path());
    patterns = new Patterns(this, wanted, call.exchange.reply().type().endsWith("/xml"));
    call.exchange.reply().headers().forEach(this::header);
    String text = call.exchange.reply().text().get();
    if (!json(text)) {
      if (call.exchange.reply().type().contains("html")) {
        page(text);
      }
      patterns.text(text);
    }
  }

  private void header(String name, String value) {
    if (!value.equals(call.exchange.reply().header(name))) {
      return; // A plan reads the first of its name.
    } else if (name.equalsIgnoreCase("Location") || name.equalsIgnoreCase("Content-Location")) {
      patterns.link(value, value, name, true);
    } else if (value.startsWith("Bearer ")) {
      offer(
          Place.HEADER,
          "token",
          noun,
          value.substring(7),
          Yaml.map("header", name, "regex", "Bearer (.+)"));
    }
    if (!ROUTINE.matcher(name).matches()) {
      offer(Place.HEADER, name, noun, value, Map.of("header", name));
    }
  }

  private boolean json(String text) {
    if (!text.stripLeading().startsWith("{") && !text.stripLeading().startsWith("[")) {
      return false;
    }
    int before = found.size();
    Map<String, String> keysOfLinks = new LinkedHashMap<>();
    try (JsonParser json = Json.MAPPER.createParser(text)) {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (token == JsonToken.VALUE_STRING || token.isNumeric()) {
          String value = json.getString();
          if (wanted.contains(value)) {
            jsonValue(json.streamReadContext(), value, token.isNumeric());
          }
          if (value.length() < 2000 && value.startsWith("/") != value.startsWith("http")) {
            keysOfLinks.putIfAbsent(value, Objects.requireNonNullElse(json.currentName(), ""));
          }
        }
      }
    } catch (JacksonException notJson) {
      found.subList(before, found.size()).clear();
      return false;
    }
    keysOfLinks.forEach((link, key) -> patterns.jsonLink(link, key, text, isWrite()));
    return true;
  }

  private void jsonValue(TokenStreamContext at, String value, boolean number) {
    StringBuilder path = new StringBuilder();
    List<String> keys = new ArrayList<>();
    boolean listed = false;
    for (; !at.inRoot(); at = at.getParent()) {
      if (at.inArray()) {
        listed = true;
        path.insert(0, "[" + at.getCurrentIndex() + "]");
      } else {
        String key = at.currentName();
        if (key.contains("'") || key.contains("\\") || key.contains(",") || Words.isRandom(key)) {
          return;
        }
        keys.add(key);
        path.insert(0, WORD.matcher(key).matches() ? "." + key : "['" + key + "']");
      }
    }
    String owner =
        keys.stream()
            .skip(1)
            .filter(key -> !WRAPPER.matcher(key).matches())
            .findFirst()
            .orElse(noun);
    // Under /items a list of items is a wrapper, but in a cart it is not.
    if (keys.size() > 1 && keys.get(1).equals("items") && isWrite()) {
      owner = "items";
    }
    Place place =
        listed
            ? (number ? Place.LISTED_NUMBER : Place.LISTED_STRING)
            : (number ? Place.NUMBER : Place.STRING);
    offer(place, keys.isEmpty() ? "id" : keys.getFirst(), owner, value, Slot.literal("$" + path));
  }

  private void page(String html) {
    Document page = Jsoup.parse(html);
    page.select("input[type=password][name]").forEach(input -> passwords.add(input.attr("name")));
    for (Element element : page.select("input[type=hidden][name], meta[name][content]")) {
      String attribute = element.nameIs("meta") ? "content" : "value";
      String name = element.attr("name");
      String value = element.attr(attribute);
      if (wanted.contains(value) && name.matches("[\\w$:.\\[\\]-]+") && mayCheck()) {
        String selector =
            "%s[name=%s]"
                .formatted(
                    element.normalName(), WORD.matcher(name).matches() ? name : '"' + name + '"');
        Element first = page.selectFirst(selector);
        boolean unique = first != null && first.attr(attribute).equals(value);
        Object source =
            Yaml.map(
                "css", Slot.literal(unique ? selector : element.cssSelector()), "attr", attribute);
        offer(Place.HIDDEN_FIELD, name, noun, value, source);
      }
    }
    page.select("form[action]").forEach(form -> patterns.link(form.attr("action"), html, "", true));
    // A short id in a link is most likely a menu's, unless the page answers something just made.
    page.select("a[href]").forEach(a -> patterns.link(a.attr("href"), html, "", isWrite()));
  }

  /**
   * Takes a reply that was not recorded to have linked to the record that the next request names.
   * If it does not, the step fails, which is better than every user changing the recorded one.
   */
  void assumeLinkTo(Call following) {
    String pattern = Slot.literal(Patterns.quoted(noun) + "\\\\?/([\\w-]+)");
    following
        .essential()
        .flatMap(slot -> Stream.concat(Stream.of(slot), Links.parts(slot.value).stream()))
        .filter(slot -> slot.kind == Slot.Kind.PATH && slot.name.equals(noun) && !noun.isEmpty())
        .map(slot -> slot.value)
        .filter(id -> Links.mayBeId(id) && !has(id))
        .filter(id -> call.path.stream().noneMatch(sent -> sent.value.equals(id)))
        .findFirst()
        .ifPresent(id -> offer(Place.LINK, "id", noun, id, Map.of("regex", pattern)));
  }

  private boolean isWrite() {
    return !call.first().method().equals("GET");
  }

  /** Whether a link names a new member of what was posted to, as /posts/hello does for /posts. */
  boolean isNewMember(String collection, String segment) {
    return call.method().equals("POST")
        && collection.equals(noun)
        && noun.endsWith("s")
        && !Words.noun(segment).isEmpty()
        && !List.of(call.url().path().split("/", -1)).contains(segment);
  }

  boolean mayCheck() {
    return checks++ < MOST_CHECKS;
  }

  boolean has(String value) {
    return offered.contains(value);
  }

  void offer(Place place, String name, String owner, String value, Object source) {
    if (wanted.contains(value)) {
      Offer offer = new Offer(call, place, name, Words.subject(name, owner), value, source);
      if (offer.isPlausible()) {
        found.add(offer);
        offered.add(value);
      }
    }
  }
}
