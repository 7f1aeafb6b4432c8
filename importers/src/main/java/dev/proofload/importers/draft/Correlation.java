package dev.proofload.importers.draft;

import dev.proofload.importers.draft.Slot.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the values that requests took from earlier replies, and has the plan save and reuse them.
 */
final class Correlation {
  /** Of the replies that hold one value, only so many are remembered. */
  private static final int MOST_OFFERS = 32;

  /** The names of fields that pages showed as passwords. */
  final Set<String> passwords = new HashSet<>();

  private final Map<String, List<Offer>> offers = new HashMap<>();
  private final Set<String> ownValues = new HashSet<>();
  private final IdentityHashMap<Offer, String> saved = new IdentityHashMap<>();
  private final Names names;

  Correlation(List<Call> calls, Names names) {
    this.names = names;
    List<Call> traced = calls.stream().filter(call -> !Selection.isAsset(call.exchange)).toList();
    Set<String> wanted =
        traced.stream()
            .flatMap(Call::slots)
            .flatMap(Slot::all)
            .flatMap(slot -> Stream.concat(Stream.of(slot), Links.parts(slot.value).stream()))
            .filter(slot -> slot.kind != Kind.BETWEEN && !slot.value.isBlank())
            .map(slot -> slot.value)
            .collect(Collectors.toSet());
    for (int i = 0; i < traced.size(); i++) {
      Call call = traced.get(i);
      trace(call);
      Offers reply = new Offers(call, wanted);
      if (i + 1 < traced.size() && call.lacksReply()) {
        reply.assumeLinkTo(traced.get(i + 1));
      }
      passwords.addAll(reply.passwords);
      reply.found.forEach(this::remember);
    }
    // Backwards, since a redirect that has to be looked at makes a step of the request after it.
    for (Call call : calls.reversed()) {
      if (call.previous == null) {
        call.essential().forEach(Correlation::reach);
      }
    }
    List<Call> steps = calls.stream().filter(call -> call.previous == null).toList();
    steps.forEach(call -> call.essential().forEach(slot -> fill(slot, true)));
    steps.forEach(call -> call.referer().forEach(slot -> fill(slot, false)));
  }

  /** The names of the saved values. */
  List<String> saved() {
    return saved.values().stream()
        .sorted(Comparator.comparingInt(String::length).thenComparing(name -> name))
        .toList();
  }

  private void trace(Call call) {
    String noun = Words.noun(call.url().path());
    List<String> own = new ArrayList<>();
    call.essential().forEach(slot -> trace(call, slot, noun, own));
    call.referer().forEach(slot -> trace(call, slot, noun, new ArrayList<>()));
    if (call.previous == null) {
      ownValues.addAll(own);
    }
  }

  private void trace(Call call, Slot slot, String noun, List<String> own) {
    if (slot.kind == Kind.BETWEEN || slot.value.isBlank()) {
      return;
    }
    String about = Words.subject(slot.name, slot.parent.isEmpty() ? noun : slot.parent);
    Optional<String> cookie = cookie(call, slot);
    if (cookie.isPresent()) {
      slot.hole = "cookie." + cookie.get();
      return;
    }
    // What the client said first, a reply can only have echoed.
    String key =
        Words.isRandom(slot.value) || Words.isSecret(slot.name)
            ? slot.value
            : about + " " + slot.value;
    List<Offer> same =
        ownValues.contains(key) ? List.of() : offers.getOrDefault(slot.value, List.of());
    slot.offer =
        (Words.isRandom(slot.value) ? same : same.reversed())
            .stream()
                .filter(offer -> offer.explains(slot, about))
                .min(
                    Comparator.comparing((Offer offer) -> offer.from().next != null)
                        .thenComparing(offer -> offer.place().compareTo(Offer.Place.LINK) > 0))
                .orElse(null);
    if (slot.offer == null) {
      own.add(key);
      List<Slot> link = Links.parts(slot.value);
      link.forEach(part -> trace(call, part, noun, new ArrayList<>()));
      if (link.stream().anyMatch(part -> part.offer != null)) {
        slot.inner = link;
      } else {
        slot.inner.forEach(inner -> trace(call, inner, noun, own));
      }
    }
  }

  /** Scripts copy a CSRF cookie into a header. The jar has it even when no reply sets it again. */
  private static Optional<String> cookie(Call call, Slot slot) {
    if (slot.value.length() < 4 || slot.kind == Kind.COOKIE) {
      return Optional.empty();
    }
    return call.jar.entrySet().stream()
        .filter(cookie -> Slots.decodeSegment(cookie.getValue()).equals(slot.value))
        .map(Map.Entry::getKey)
        .filter(
            name ->
                name.matches("[\\w.-]+")
                    && (Words.isRandom(slot.value)
                        || (Words.isSecret(name) && Words.isSecret(slot.name))))
        .findFirst();
  }

  private void remember(Offer offer) {
    List<Offer> same = offers.computeIfAbsent(offer.value(), value -> new ArrayList<>());
    if (!isEcho(offer, same)) {
      same.add(offer);
    }
    if (same.size() > MOST_OFFERS) {
      same.remove(MOST_OFFERS / 2);
    }
  }

  /** Whether a reply only repeats an id that its request named, in its path or in a link. */
  private static boolean isEcho(Offer offer, List<Offer> earlier) {
    Call step = offer.from().first();
    boolean inPath =
        step.path.stream()
            .anyMatch(
                slot ->
                    slot.offer != null
                        && slot.value.equals(offer.value())
                        && slot.offer.subject().equals(offer.subject()));
    boolean inLink =
        earlier.stream().anyMatch(known -> known.subject().equals(offer.subject()))
            && step.essential()
                .filter(slot -> slot.offer != null)
                .flatMap(slot -> Links.parts(slot.value).stream())
                .anyMatch(
                    part ->
                        part.value.equals(offer.value())
                            && Words.subject(part.name, "").equals(offer.subject()));
    return !earlier.isEmpty() && (inPath || inLink);
  }

  /** Makes sure that the plan gets to see the replies that a slot's values came from. */
  private static void reach(Slot slot) {
    if (slot.offer != null) {
      slot.offer.from().stopHere();
    }
    slot.inner.forEach(Correlation::reach);
  }

  private void fill(Slot slot, boolean maySave) {
    Offer offer = slot.offer;
    if (offer == null) {
      slot.inner.forEach(inner -> fill(inner, maySave));
    } else if (saved.containsKey(offer) || maySave) {
      boolean number = slot.kind == Kind.NUMBER;
      String type =
          number && !offer.isNumber()
              ? ":number"
              : slot.kind == Kind.STRING && offer.isNumber() ? ":text" : "";
      slot.hole = saved.computeIfAbsent(offer, this::save) + type;
    }
  }

  private String save(Offer offer) {
    String name = names.fresh(offer.label());
    offer.from().first().saves.put(name, offer.source());
    return name;
  }
}
