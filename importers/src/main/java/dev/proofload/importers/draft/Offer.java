package dev.proofload.importers.draft;

import dev.proofload.importers.draft.Slot.Kind;

/**
 * A value in a reply, and how a plan would save it.
 *
 * @param subject what it identifies, if its name says that it is an id
 * @param source what stands under the name in a step's {@code save}
 */
record Offer(Call from, Place place, String name, String subject, String value, Object source) {
  /** From the surest to find again to the least. */
  enum Place {
    HIDDEN_FIELD,
    STRING,
    NUMBER,
    HEADER,
    LINK,
    LISTED_STRING,
    LISTED_NUMBER,
    TEXT
  }

  /** Whether any request could be taken to have its value from here. */
  boolean isPlausible() {
    return Words.isId(name)
        || isAuthorizationCode()
        || Words.isCounter(name)
        || Words.isSecret(name)
        || Words.isRandom(value)
        || isLink();
  }

  /**
   * Whether a slot with the same value has it from here. The likelier it is that the two are equal
   * by chance, the more their names must agree.
   *
   * @param about what the slot identifies
   */
  boolean explains(Slot slot, String about) {
    boolean sameName = Words.snake(name).equals(Words.snake(slot.name));
    if (Words.isRandom(value)
        || isLink()
        || (value.length() >= 4 && Words.isSecret(name) && Words.isSecret(slot.name))) {
      return true;
    } else if (Words.isCounter(name)) {
      return slot.name.equalsIgnoreCase("If-Match")
          || (sameName && (slot.kind != Kind.QUERY || !Words.snake(name).endsWith("version")))
          || (value.length() >= 4 && Words.isCounter(slot.name) && !Words.isCommon(value));
    }
    boolean unusual =
        value.length() >= 4 && value.chars().anyMatch(Character::isDigit) && !Words.isCommon(value);
    return ((place == Place.HIDDEN_FIELD || isAuthorizationCode()) && sameName)
        || (Words.isId(name)
            && !subject.isEmpty()
            && subject.equals(about)
            && !subject.equals("page"))
        || (Words.isId(name) && unusual && (slot.kind == Kind.PATH || Words.isId(slot.name)));
  }

  /** Whether it is a link that may differ next time: one with an id, or to what was just made. */
  private boolean isLink() {
    return Links.hasId(value)
        || (place == Place.STRING
            && !from.first().method().equals("GET")
            && Links.parts(value).stream()
                .anyMatch(part -> part.kind == Kind.PATH && !part.value.isEmpty()));
  }

  boolean isNumber() {
    return place == Place.NUMBER || place == Place.LISTED_NUMBER;
  }

  /** OAuth hands it out in a redirect, and takes it back only once. */
  private boolean isAuthorizationCode() {
    return name.equals("code") && place == Place.LINK && from.redirect().isPresent();
  }

  /** A name to save it under. */
  String label() {
    String own = Words.snake(name);
    String label =
        Words.subject(name, "").isEmpty() && !own.equals("token") ? subject + "_" + own : own;
    label = label.replaceFirst("^[_\\d]+", "");
    return label.isEmpty() ? "value" : label;
  }
}
