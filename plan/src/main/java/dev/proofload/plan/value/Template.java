package dev.proofload.plan.value;

import dev.proofload.plan.Values;
import java.util.List;

/** Text with values between its literals, so there is one more literal than there are values. */
public record Template(List<String> literals, List<Value> holes) implements Value {
  /** The same value with no needless work. One placeholder alone keeps its value's type. */
  public Value simplest() {
    if (holes.isEmpty()) {
      return new Fixed(literals.getFirst());
    }
    return holes.size() == 1 && literals.stream().allMatch(String::isEmpty)
        ? holes.getFirst()
        : this;
  }

  @Override
  public Object of(Values values) {
    StringBuilder text = new StringBuilder(literals.getFirst());
    for (int i = 0; i < holes.size(); i++) {
      text.append(holes.get(i).text(values)).append(literals.get(i + 1));
    }
    return text.toString();
  }
}
