package dev.proofload.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * A test that runs under load, and fails unless the verdict is pass. Only its body is timed. The
 * elements mean what the flags of {@code proofload run} do; 0 or empty stands for not given.
 */
@Test
@Documented
@ExtendWith(LoadTestGuard.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface LoadTest {
  /** 10 if not given. Under a rate, the size of the pool. */
  int users() default 0;

  /** Iterations per second. */
  double rate() default 0;

  /** Measured iterations for each user. */
  long iterations() default 0;

  /** The measured time, as in {@code 30s}; 10 s if neither it nor iterations are given. */
  String duration() default "";

  String warmup() default "";

  /** Rules, as in {@code p99 < 200ms}. */
  String[] require() default {};

  /** A folder in which each run is kept, under the test's name and the time. */
  String out() default "";
}
