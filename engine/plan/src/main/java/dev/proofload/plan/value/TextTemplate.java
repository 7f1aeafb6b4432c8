package dev.proofload.plan.value;

import dev.proofload.plan.Values;
import java.util.List;

/** Text with values between its literals, so there is one more literal than there are values. */
public record TextTemplate(List<String> literals, List<ValueSource> placeholders)
    implements ValueSource {
  /**
   * An equivalent value that is cheaper to evaluate. One placeholder alone keeps its value's type.
   */
  public ValueSource simplify() {
    if (placeholders.isEmpty()) {
      return new Constant(literals.getFirst());
    }
    return placeholders.size() == 1 && literals.stream().allMatch(String::isEmpty)
        ? placeholders.getFirst()
        : this;
  }

  @Override
  public Object evaluate(Values values) {
    StringBuilder text = new StringBuilder(literals.getFirst());
    for (int i = 0; i < placeholders.size(); i++) {
      text.append(placeholders.get(i).text(values)).append(literals.get(i + 1));
    }
    return text.toString();
  }
}
