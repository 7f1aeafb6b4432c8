package dev.proofload.engine;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Values that one user makes for all. */
final class SharedValues {
  /** One key's value. Its lock is held while the value is being made. */
  static final class Slot {
    private record Made(Object value, long expires) {}

    final ReentrantLock making = new ReentrantLock();
    private volatile @Nullable Made made;

    @Nullable Object fresh(long now) {
      Made last = made;
      return last != null && now < last.expires() ? last.value() : null;
    }

    void keep(Object value, long expires) {
      made = new Made(value, expires);
    }
  }

  private final Map<String, Slot> slots = new ConcurrentHashMap<>();

  Slot slot(String key) {
    Slot slot = slots.get(key);
    return slot != null ? slot : slots.computeIfAbsent(key, absent -> new Slot());
  }

  /** The values that are text, since a token is the usual one. */
  void forEachText(BiConsumer<String, String> keyAndValue) {
    slots.forEach(
        (key, slot) -> {
          if (slot.fresh(Long.MIN_VALUE) instanceof String text) {
            keyAndValue.accept(key, text);
          }
        });
  }
}
