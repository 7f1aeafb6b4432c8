package org.marked;

import dev.proofload.timing.Timed;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Each place that a marker can stand in. Only the methods named "no…" must stay untimed. */
public final class Marked {
  @Retention(RetentionPolicy.CLASS)
  @interface Logged {}

  @Timed
  interface Store<T> {
    void save(T item);

    default void byDefault() {}
  }

  interface Names extends Store<String> {
    @Timed
    void onMethod();

    void noMark();
  }

  static class Disk implements Names {
    @Override
    public void save(String item) {}

    @Override
    public void onMethod() {}

    @Override
    public void noMark() {}
  }

  @Timed
  static class Whole {
    void inClass() {}
  }

  @Logged
  static void ownMarker() {}

  public static void noneItself() {
    Names names = new Disk();
    names.save("x");
    names.byDefault();
    names.onMethod();
    names.noMark();
    new Whole().inClass();
    ownMarker();
  }

  private Marked() {}
}
