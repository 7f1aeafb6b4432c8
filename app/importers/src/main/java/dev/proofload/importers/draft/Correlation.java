package dev.proofload.importers.draft;

import dev.proofload.importers.draft.ValueSlot.Kind;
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
 * Finds the values that requests took from earlier responses, and makes the plan save and reuse
 * them.
 */
final class Correlation {
  /** The most responses that are remembered for one value. */
  private static final int MAX_CANDIDATES = 32;

  /** The names of fields that pages showed as passwords. */
  final Set<String> passwords = new HashSet<>();

  private final Map<String, List<CorrelationCandidate>> candidates = new HashMap<>();
  private final Set<String> clientValues = new HashSet<>();
  private final IdentityHashMap<CorrelationCandidate, String> saved = new IdentityHashMap<>();
  private final UniqueNames names;

  Correlation(List<DraftRequest> calls, UniqueNames names) {
    this.names = names;
    List<DraftRequest> traced =
        calls.stream().filter(call -> !RequestSelection.isAsset(call.exchange)).toList();
    Set<String> wanted =
        traced.stream()
            .flatMap(DraftRequest::slots)
            .flatMap(ValueSlot::all)
            .flatMap(slot -> Stream.concat(Stream.of(slot), LinkValues.parts(slot.value).stream()))
            .filter(slot -> slot.kind != Kind.BETWEEN && !slot.value.isBlank())
            .map(slot -> slot.value)
            .collect(Collectors.toSet());
    for (int i = 0; i < traced.size(); i++) {
      DraftRequest call = traced.get(i);
      findSources(call);
      CandidateFinder reply = new CandidateFinder(call, wanted);
      if (i + 1 < traced.size() && call.lacksReply()) {
        reply.assumeLinkTo(traced.get(i + 1));
      }
      passwords.addAll(reply.passwords);
      reply.found.forEach(this::remember);
    }
    // Goes backwards, since saving a value from a redirect turns the request after it into a step.
    for (DraftRequest call : calls.reversed()) {
      if (call.previous == null) {
        call.slotsExceptReferer().forEach(Correlation::exposeSources);
      }
    }
    List<DraftRequest> steps = calls.stream().filter(call -> call.previous == null).toList();
    steps.forEach(call -> call.slotsExceptReferer().forEach(slot -> assignPlaceholder(slot, true)));
    steps.forEach(call -> call.referer().forEach(slot -> assignPlaceholder(slot, false)));
  }

  /** The names of the saved values. */
  List<String> saved() {
    return saved.values().stream()
        .sorted(Comparator.comparingInt(String::length).thenComparing(name -> name))
        .toList();
  }

  private void findSources(DraftRequest call) {
    String noun = ValueHeuristics.resourceName(call.url().path());
    List<String> own = new ArrayList<>();
    call.slotsExceptReferer().forEach(slot -> findSources(call, slot, noun, own));
    call.referer().forEach(slot -> findSources(call, slot, noun, new ArrayList<>()));
    if (call.previous == null) {
      clientValues.addAll(own);
    }
  }

  private void findSources(DraftRequest call, ValueSlot slot, String noun, List<String> own) {
    if (slot.kind == Kind.BETWEEN || slot.value.isBlank()) {
      return;
    }
    String about = ValueHeuristics.subject(slot.name, slot.parent.isEmpty() ? noun : slot.parent);
    Optional<String> cookie = cookie(call, slot);
    if (cookie.isPresent()) {
      slot.placeholder = "cookie." + cookie.get();
      return;
    }
    // If the client sent a value first, a response can only have echoed it.
    String key =
        ValueHeuristics.isRandom(slot.value) || ValueHeuristics.isSecret(slot.name)
            ? slot.value
            : about + " " + slot.value;
    List<CorrelationCandidate> same =
        clientValues.contains(key) ? List.of() : candidates.getOrDefault(slot.value, List.of());
    slot.candidate =
        (ValueHeuristics.isRandom(slot.value) ? same : same.reversed())
            .stream()
                .filter(candidate -> candidate.isSourceOf(slot, about))
                .min(
                    Comparator.comparing(
                            (CorrelationCandidate candidate) -> candidate.from().next != null)
                        .thenComparing(
                            candidate ->
                                candidate.place().compareTo(CorrelationCandidate.Location.LINK)
                                    > 0))
                .orElse(null);
    if (slot.candidate == null) {
      own.add(key);
      List<ValueSlot> link = LinkValues.parts(slot.value);
      link.forEach(part -> findSources(call, part, noun, new ArrayList<>()));
      if (link.stream().anyMatch(part -> part.candidate != null)) {
        slot.inner = link;
      } else {
        slot.inner.forEach(inner -> findSources(call, inner, noun, own));
      }
    }
  }

  /** Scripts copy a CSRF cookie into a header. The jar has it even when no reply sets it again. */
  private static Optional<String> cookie(DraftRequest call, ValueSlot slot) {
    if (slot.value.length() < 4 || slot.kind == Kind.COOKIE) {
      return Optional.empty();
    }
    return call.jarCookies.entrySet().stream()
        .filter(cookie -> SlotParser.decodeSegment(cookie.getValue()).equals(slot.value))
        .map(Map.Entry::getKey)
        .filter(
            name ->
                name.matches("[\\w.-]+")
                    && (ValueHeuristics.isRandom(slot.value)
                        || (ValueHeuristics.isSecret(name) && ValueHeuristics.isSecret(slot.name))))
        .findFirst();
  }

  private void remember(CorrelationCandidate candidate) {
    List<CorrelationCandidate> same =
        candidates.computeIfAbsent(candidate.value(), value -> new ArrayList<>());
    if (!isEcho(candidate, same)) {
      same.add(candidate);
    }
    if (same.size() > MAX_CANDIDATES) {
      same.remove(MAX_CANDIDATES / 2);
    }
  }

  /** Whether a reply only repeats an id that its request named, in its path or in a link. */
  private static boolean isEcho(
      CorrelationCandidate candidate, List<CorrelationCandidate> earlier) {
    DraftRequest step = candidate.from().first();
    boolean inPath =
        step.path.stream()
            .anyMatch(
                slot ->
                    slot.candidate != null
                        && slot.value.equals(candidate.value())
                        && slot.candidate.subject().equals(candidate.subject()));
    boolean inLink =
        earlier.stream().anyMatch(known -> known.subject().equals(candidate.subject()))
            && step.slotsExceptReferer()
                .filter(slot -> slot.candidate != null)
                .flatMap(slot -> LinkValues.parts(slot.value).stream())
                .anyMatch(
                    part ->
                        part.value.equals(candidate.value())
                            && ValueHeuristics.subject(part.name, "").equals(candidate.subject()));
    return !earlier.isEmpty() && (inPath || inLink);
  }

  /**
   * Stops following redirects where needed, so that the plan sees the responses that a slot's
   * values came from.
   */
  private static void exposeSources(ValueSlot slot) {
    if (slot.candidate != null) {
      slot.candidate.from().stopHere();
    }
    slot.inner.forEach(Correlation::exposeSources);
  }

  private void assignPlaceholder(ValueSlot slot, boolean maySave) {
    CorrelationCandidate candidate = slot.candidate;
    if (candidate == null) {
      slot.inner.forEach(inner -> assignPlaceholder(inner, maySave));
    } else if (saved.containsKey(candidate) || maySave) {
      boolean number = slot.kind == Kind.NUMBER;
      String type =
          number && !candidate.isNumber()
              ? ":number"
              : slot.kind == Kind.STRING && candidate.isNumber() ? ":text" : "";
      slot.placeholder = saved.computeIfAbsent(candidate, this::save) + type;
    }
  }

  private String save(CorrelationCandidate candidate) {
    String name = names.claim(candidate.variableName());
    candidate.from().first().saves.put(name, candidate.extractor());
    return name;
  }
}
