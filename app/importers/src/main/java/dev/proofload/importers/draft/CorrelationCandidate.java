package dev.proofload.importers.draft;

import dev.proofload.importers.draft.ValueSlot.Kind;

/**
 * A value in a response, and how a plan would save it.
 *
 * @param subject what it identifies, if its name says that it is an id
 * @param extractor its definition in a step's {@code save}
 */
record CorrelationCandidate(
    DraftRequest from,
    Location place,
    String name,
    String subject,
    String value,
    Object extractor) {
  /** Where the value is, from the most reliable to extract to the least. */
  enum Location {
    HIDDEN_FIELD,
    STRING,
    NUMBER,
    HEADER,
    LINK,
    LISTED_STRING,
    LISTED_NUMBER,
    TEXT
  }

  /** Whether it looks like a value that a later request would reuse. */
  boolean isPlausible() {
    return ValueHeuristics.isId(name)
        || isAuthorizationCode()
        || ValueHeuristics.isCounter(name)
        || ValueHeuristics.isSecret(name)
        || ValueHeuristics.isRandom(value)
        || isLink();
  }

  /**
   * Whether a slot with the same value got it from here. The likelier it is that the two are equal
   * by chance, the more their names must agree.
   *
   * @param about what the slot identifies
   */
  boolean isSourceOf(ValueSlot slot, String about) {
    boolean sameName = ValueHeuristics.snakeCase(name).equals(ValueHeuristics.snakeCase(slot.name));
    if (ValueHeuristics.isRandom(value)
        || isLink()
        || (value.length() >= 4
            && ValueHeuristics.isSecret(name)
            && ValueHeuristics.isSecret(slot.name))) {
      return true;
    } else if (ValueHeuristics.isCounter(name)) {
      return slot.name.equalsIgnoreCase("If-Match")
          || (sameName
              && (slot.kind != Kind.QUERY || !ValueHeuristics.snakeCase(name).endsWith("version")))
          || (value.length() >= 4
              && ValueHeuristics.isCounter(slot.name)
              && !ValueHeuristics.isCommon(value));
    }
    boolean unusual =
        value.length() >= 4
            && value.chars().anyMatch(Character::isDigit)
            && !ValueHeuristics.isCommon(value);
    return ((place == Location.HIDDEN_FIELD || isAuthorizationCode()) && sameName)
        || (ValueHeuristics.isId(name)
            && !subject.isEmpty()
            && subject.equals(about)
            && !subject.equals("page"))
        || (ValueHeuristics.isId(name)
            && unusual
            && (slot.kind == Kind.PATH || ValueHeuristics.isId(slot.name)));
  }

  /**
   * Whether it is a link that may differ next time: one with an id, or to a resource that was just
   * created.
   */
  private boolean isLink() {
    return LinkValues.hasId(value)
        || (place == Location.STRING
            && !from.first().method().equals("GET")
            && LinkValues.parts(value).stream()
                .anyMatch(part -> part.kind == Kind.PATH && !part.value.isEmpty()));
  }

  boolean isNumber() {
    return place == Location.NUMBER || place == Location.LISTED_NUMBER;
  }

  /** An OAuth authorization code comes in a redirect, and can be used only once. */
  private boolean isAuthorizationCode() {
    return name.equals("code") && place == Location.LINK && from.redirect().isPresent();
  }

  /** A name to save it under. */
  String variableName() {
    String own = ValueHeuristics.snakeCase(name);
    String label =
        ValueHeuristics.subject(name, "").isEmpty() && !own.equals("token")
            ? subject + "_" + own
            : own;
    label = label.replaceFirst("^[_\\d]+", "");
    return label.isEmpty() ? "value" : label;
  }
}
