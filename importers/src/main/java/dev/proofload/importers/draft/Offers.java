package dev.proofload.importers.draft;

import dev.proofload.importers.draft.Offer.Place;
import dev.proofload.importers.draft.Slot.Kind;
import dev.proofload.store.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
  private static final Pattern LINK =
      Pattern.compile("(?:\\w+://[^/?#]*)?([^?#]*)(?:\\?([^#]*))?.*", Pattern.DOTALL);
  private static final Pattern NUMBERED = Pattern.compile("(?!v\\d$).*\\d.*");
  private static final String IN_A_LINK = "([^/?&#;\"'<>\\s]+)";
  private static final int CONTEXT = 60;

  /** All but the last word and the signs after it, since what is further back may vary too. */
  private static final String BEFORE_THE_LABEL =
      "(?s)^.*?(?=(?<![A-Za-z_-])[A-Za-z_-]++[^\\w]*+$)|^.*";

  /** Checking a pattern or a selector reads the reply again, so one reply gets only so many. */
  private static final int MOST_CHECKS = 500;

  final List<Offer> found = new ArrayList<>();

  /** The names of the page's password fields. */
  final List<String> passwords = new ArrayList<>();

  private final Call call;
  private final Set<String> wanted;
  private final Set<String> offered = new HashSet<>();
  private final String noun;
  private int checks;

  Offers(Call call, Set<String> wanted) {
    this.call = call;
    this.wanted = wanted;
    noun = Words.noun(call.url().path());
    call.exchange.reply().headers().forEach(this::header);
    String text = call.exchange.reply().text().get();
    if (!json(text)) {
      if (call.exchange.reply().type().contains("html")) {
        page(text);
      }
      if (call.exchange.reply().type().endsWith("/xml")) {
        text(Slots.text(text), text, 0);
      } else {
        Sightings.of(wanted, text)
            .forEach(
                near ->
                    text(Slots.text(text.substring(near.start(), near.end())), text, near.start()));
      }
    }
  }

  private void header(String name, String value) {
    if (!value.equals(call.exchange.reply().header(name))) {
      return; // A plan reads the first of its name.
    } else if (name.matches("(?i)(content-)?location")) {
      link(value, value, name, true);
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
    List<String> compound = new ArrayList<>();
    try (JsonParser json = Json.MAPPER.createParser(text)) {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (token == JsonToken.VALUE_STRING || token.isNumeric()) {
          String value = json.getString();
          if (wanted.contains(value)) {
            jsonValue(json.streamReadContext(), value, token.isNumeric());
          }
          if (value.length() < 2000 && value.startsWith("/") != value.startsWith("http")) {
            compound.add(value);
          }
        }
      }
    } catch (JacksonException notJson) {
      found.subList(before, found.size()).clear();
      return false;
    }
    compound.forEach(link -> link(link, text, "", !call.first().method().equals("GET")));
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
    if (keys.size() > 1 && keys.get(1).equals("items") && !call.first().method().equals("GET")) {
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
      if (wanted.contains(value) && name.matches("[\\w$:.\\[\\]-]+") && checks++ < MOST_CHECKS) {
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
    page.select("form[action]").forEach(form -> link(form.attr("action"), html, "", true));
    // A short id in a link is most likely a menu's, unless the page answers something just made.
    page.select("a[href]")
        .forEach(a -> link(a.attr("href"), html, "", !call.first().method().equals("GET")));
  }

  /** The segments and parameters of a link that stands in a text, which may be a header's. */
  private void link(String link, String text, String header, boolean alsoShort) {
    Matcher parts = LINK.matcher(link);
    if (!parts.matches()) {
      return;
    }
    String[] segments = parts.group(1).split("/", -1);
    for (int i = 1; i < segments.length; i++) {
      String value = Slots.decode(segments[i].replace("+", "%2B"));
      if (wanted.contains(value)
          && (Words.isRandom(value) || (alsoShort && NUMBERED.matcher(value).matches()))) {
        String after =
            i + 1 < segments.length && segments[i + 1].matches("[A-Za-z_-]+")
                ? "/" + segments[i + 1]
                : "";
        String before = (i > 1 ? "/" : "") + quoted(segments[i - 1]) + "/";
        String pattern = before + (value.matches("\\d+") ? "(\\d+)" : IN_A_LINK) + after;
        matched(Place.LINK, "id", segments[i - 1], value, segments[i], pattern, text, header);
      }
    }
    for (String pair : parts.group(2) == null ? new String[0] : parts.group(2).split("&", -1)) {
      String[] halves = pair.split("=", 2);
      String value = Slots.decode(halves[halves.length - 1]);
      if (halves.length == 2 && wanted.contains(value) && (alsoShort || Words.isRandom(value))) {
        String pattern = "[?&;]" + quoted(halves[0]) + "=([^&#\"'<>\\s]+)";
        matched(
            Place.LINK,
            halves[0],
            Words.noun(parts.group(1)),
            value,
            halves[1],
            pattern,
            text,
            header);
      }
    }
  }

  /** A token anywhere else, such as in a script or in XML, is found by the text before it. */
  private void text(List<Slot> slots, String text, int start) {
    for (Slot slot : slots) {
      int end = start + slot.value.length();
      if (slot.kind != Kind.BETWEEN
          && wanted.contains(slot.value)
          && !offered.contains(slot.value)) {
        String before =
            text.substring(Math.max(0, start - CONTEXT), start)
                .replaceFirst(BEFORE_THE_LABEL, "")
                .stripLeading();
        String stop =
            end < text.length() && text.charAt(end) > ' ' ? quoted("" + text.charAt(end)) : "\\s";
        boolean likely =
            Words.isRandom(slot.value)
                || Words.isSecret(slot.name)
                || call.exchange.reply().type().endsWith("/xml");
        if (likely && !slot.value.isBlank() && (before.length() >= 3 || start == 0)) {
          String pattern = (start == 0 ? "^" : quoted(before)) + "([^" + stop + "]+)";
          matched(Place.TEXT, slot.name, noun, slot.value, slot.value, pattern, text, "");
          if (!offered.contains(slot.value)
              && start > 0) { // The label is not the first of its kind.
            String longer =
                text.substring(Math.max(0, start - CONTEXT), start)
                    .replaceFirst("(?s).*(\\d[\\w+/=-]*|[\\r\\n])", "");
            matched(
                Place.TEXT,
                slot.name,
                noun,
                slot.value,
                slot.value,
                quoted(longer) + "([^" + stop + "]+)",
                text,
                "");
          }
        }
      }
      text(slot.inner, text, start);
      start = end;
    }
  }

  /** Offers a value if a pattern's first match is that value, as it is written there. */
  private void matched(
      Place place,
      String name,
      String owner,
      String value,
      String written,
      String pattern,
      String text,
      String header) {
    if (checks++ >= MOST_CHECKS || Words.isRandom(owner)) {
      return;
    }
    Matcher match = Pattern.compile(pattern).matcher(text);
    if (match.find() && match.group(1).equals(written)) {
      Map<String, Object> source = header.isEmpty() ? Yaml.map() : Yaml.map("header", header);
      source.put("regex", Slot.literal(pattern));
      // The next value may need an escape where this one did not.
      if (place == Place.LINK && !value.matches("[\\w.~-]*")) {
        source.put("decode", true);
      }
      offer(place, name, owner, value, source);
    }
  }

  private void offer(Place place, String name, String owner, String value, Object source) {
    if (wanted.contains(value)) {
      Offer offer = new Offer(call, place, name, Words.subject(name, owner), value, source);
      if (offer.isPlausible()) {
        found.add(offer);
        offered.add(value);
      }
    }
  }

  private static String quoted(String text) {
    return text.replaceAll("[\\\\.^$|?*+()\\[\\]{}]", "\\\\$0");
  }
}
