package dev.proofload.plan.model;

/**
 * A key of a plan: the one source for checking, the schema, the reference and the hiding of
 * secrets.
 *
 * @param doc a sentence for editors and the reference
 */
public record Key(String name, Shape shape, String doc, boolean required) {
  public static Key optional(String name, Shape shape, String doc) {
    return new Key(name, shape, doc, false);
  }

  public static Key required(String name, Shape shape, String doc) {
    return new Key(name, shape, doc, true);
  }
}
