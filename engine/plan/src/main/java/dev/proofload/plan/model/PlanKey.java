package dev.proofload.plan.model;

/**
 * A key of a plan: the one source for checking, the schema, the reference and the hiding of
 * secrets.
 *
 * @param doc a sentence for editors and the reference
 */
public record PlanKey(String name, Shape shape, String doc, boolean required) {
  public static PlanKey optional(String name, Shape shape, String doc) {
    return new PlanKey(name, shape, doc, false);
  }

  public static PlanKey required(String name, Shape shape, String doc) {
    return new PlanKey(name, shape, doc, true);
  }
}
