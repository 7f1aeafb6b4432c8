package dev.proofload.importers.draft;

import dev.proofload.importers.draft.CorrelationCandidate.Location;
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

/** Finds the values in one response that some request sends. */
final class CandidateFinder {
  private static final Pattern STANDARD_HEADERS =
      Pattern.compile(
          "(?i)set-cookie|date|expires|last-modified|server|vary|via|age|cache-control|content-.*|access-control-.*");
  private static final Pattern WRAPPER_KEYS =
      Pattern.compile("|data|results?|items|payload|content|response|value|nodes?|edges|records");
  private static final Pattern WORD = Pattern.compile("[A-Za-z_][\\w-]*");

  /**
   * Each check of a regex or a selector scans the response again, so the checks per response are
   * limited.
   */
  private static final int MAX_CHECKS = 500;

  final List<CorrelationCandidate> found = new ArrayList<>();

  /** The names of the page's password fields. */
  final List<String> passwords = new ArrayList<>();

  private final DraftRequest call;
  private final Set<String> wanted;
  private final Set<String> foundValues = new HashSet<>();
  final String resourceName;
  private final RegexCandidateFinder regexFinder;
  private int checks;

  CandidateFinder(DraftRequest call, Set<String> wanted) {
    this.call = call;
    this.wanted = wanted;
    resourceName = ValueHeuristics.resourceName(call.url().path());
    regexFinder =
        new RegexCandidateFinder(this, wanted, call.exchange.response().type().endsWith("/xml"));
    call.exchange.response().headers().forEach(this::header);
    String text = call.exchange.response().text().get();
    if (!json(text)) {
      if (call.exchange.response().type().contains("html")) {
        html(text);
      }
      regexFinder.text(text);
    }
  }

  private void header(String name, String value) {
    if (!value.equals(call.exchange.response().header(name))) {
      return; // A plan can only save the first header of a name.
    } else if (name.equalsIgnoreCase("Location") || name.equalsIgnoreCase("Content-Location")) {
      regexFinder.link(value, value, name, true);
    } else if (value.startsWith("Bearer ")) {
      addCandidate(
          Location.HEADER,
          "token",
          resourceName,
          value.substring(7),
          YamlWriter.map("header", name, "regex", "Bearer (.+)"));
    }
    if (!STANDARD_HEADERS.matcher(name).matches()) {
      addCandidate(Location.HEADER, name, resourceName, value, Map.of("header", name));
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
    keysOfLinks.forEach((link, key) -> regexFinder.jsonLink(link, key, text, isWrite()));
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
        if (key.contains("'")
            || key.contains("\\")
            || key.contains(",")
            || ValueHeuristics.isRandom(key)) {
          return;
        }
        keys.add(key);
        path.insert(0, WORD.matcher(key).matches() ? "." + key : "['" + key + "']");
      }
    }
    String owner =
        keys.stream()
            .skip(1)
            .filter(key -> !WRAPPER_KEYS.matcher(key).matches())
            .findFirst()
            .orElse(resourceName);
    // In the response to GET /items, "items" is only a wrapper. After a write, such as to a cart,
    // it names what the ids belong to.
    if (keys.size() > 1 && keys.get(1).equals("items") && isWrite()) {
      owner = "items";
    }
    Location place =
        listed
            ? (number ? Location.LISTED_NUMBER : Location.LISTED_STRING)
            : (number ? Location.NUMBER : Location.STRING);
    addCandidate(
        place,
        keys.isEmpty() ? "id" : keys.getFirst(),
        owner,
        value,
        ValueSlot.literal("$" + path));
  }

  private void html(String html) {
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
            YamlWriter.map(
                "css",
                ValueSlot.literal(unique ? selector : element.cssSelector()),
                "attr",
                attribute);
        addCandidate(Location.HIDDEN_FIELD, name, resourceName, value, source);
      }
    }
    page.select("form[action]")
        .forEach(form -> regexFinder.link(form.attr("action"), html, "", true));
    // A short id in a link most likely belongs to a menu, unless the page is the response to a
    // write.
    page.select("a[href]").forEach(a -> regexFinder.link(a.attr("href"), html, "", isWrite()));
  }

  /**
   * For a response whose body was not recorded: assumes that it linked to the resource that the
   * next request names. If that is wrong the step fails, which is better than every user changing
   * the recorded resource.
   */
  void assumeLinkTo(DraftRequest following) {
    String pattern =
        ValueSlot.literal(RegexCandidateFinder.escapeRegex(resourceName) + "\\\\?/([\\w-]+)");
    following
        .slotsExceptReferer()
        .flatMap(slot -> Stream.concat(Stream.of(slot), LinkValues.parts(slot.value).stream()))
        .filter(
            slot ->
                slot.kind == ValueSlot.Kind.PATH
                    && slot.name.equals(resourceName)
                    && !resourceName.isEmpty())
        .map(slot -> slot.value)
        .filter(id -> LinkValues.mayBeId(id) && !has(id))
        .filter(id -> call.path.stream().noneMatch(sent -> sent.value.equals(id)))
        .findFirst()
        .ifPresent(
            id -> addCandidate(Location.LINK, "id", resourceName, id, Map.of("regex", pattern)));
  }

  private boolean isWrite() {
    return !call.first().method().equals("GET");
  }

  /**
   * Whether a link names a new member of the collection that was posted to, as /posts/hello does
   * for /posts.
   */
  boolean isNewMember(String collection, String segment) {
    return call.method().equals("POST")
        && collection.equals(resourceName)
        && resourceName.endsWith("s")
        && !ValueHeuristics.resourceName(segment).isEmpty()
        && !List.of(call.url().path().split("/", -1)).contains(segment);
  }

  boolean mayCheck() {
    return checks++ < MAX_CHECKS;
  }

  boolean has(String value) {
    return foundValues.contains(value);
  }

  void addCandidate(Location place, String name, String owner, String value, Object source) {
    if (wanted.contains(value)) {
      CorrelationCandidate candidate =
          new CorrelationCandidate(
              call, place, name, ValueHeuristics.subject(name, owner), value, source);
      if (candidate.isPlausible()) {
        found.add(candidate);
        foundValues.add(value);
      }
    }
  }
}
