package dev.proofload.engine.phase;

import dev.proofload.Failure;
import dev.proofload.User;
import dev.proofload.engine.runtime.Machine;
import dev.proofload.text.Durations;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Values that one user creates and all users of the phase read. */
public final class SharedValues {
  /** One key's value. Its lock is held while the value is being made. */
  public static final class Slot {
    private record Made(Object value, long expires) {}

    private final ReentrantLock making = new ReentrantLock();
    private volatile @Nullable Made made;

    public @Nullable Object fresh(long now) {
      Made last = made;
      return last != null && now < last.expires() ? last.value() : null;
    }

    public synchronized boolean drop(Predicate<Object> stale) {
      Made last = made;
      if (last == null || !stale.test(last.value())) {
        return false;
      }
      made = null;
      return true;
    }

    /** Makes the value, unless another user has done so meanwhile. */
    public <T, E extends Exception> Object renew(
        Machine clock,
        Supplier<Failure> interruption,
        Function<T, Duration> lifetime,
        User.Call<T, E> make)
        throws E {
      try {
        making.lockInterruptibly();
      } catch (InterruptedException e) {
        throw interruption.get();
      }
      try {
        long asked = clock.now();
        Object fresh = fresh(asked);
        if (fresh != null) {
          return fresh;
        }
        T value = Objects.requireNonNull(make.call(), "A shared value cannot be null");
        long expires = asked + Durations.check("lifetime", lifetime.apply(value)).toNanos();
        synchronized (this) {
          made = new Made(value, expires);
        }
        return value;
      } finally {
        making.unlock();
      }
    }
  }

  private final Map<String, Slot> slots = new ConcurrentHashMap<>();

  public Slot slot(String key) {
    Slot slot = slots.get(key);
    return slot != null ? slot : slots.computeIfAbsent(key, absent -> new Slot());
  }

  /** Lists the text values, which are often tokens and so must be masked. */
  public void forEachText(BiConsumer<String, String> keyAndValue) {
    slots.forEach(
        (key, slot) -> {
          if (slot.fresh(Long.MIN_VALUE) instanceof String text) {
            keyAndValue.accept(key, text);
          }
        });
  }
}
