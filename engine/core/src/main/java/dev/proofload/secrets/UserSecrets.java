package dev.proofload.secrets;

import dev.proofload.Secrets;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sources of secrets that one user's protocols have added. Any thread may use it. */
public final class UserSecrets implements Secrets {
  /** A source, with the key of the resource that added it while opening. */
  private record Source(Secrets secrets, @Nullable Object resource) {}

  private volatile List<Source> sources = List.of();
  private @Nullable Object opening;

  public synchronized void add(Secrets source) {
    sources = Stream.concat(sources.stream(), Stream.of(new Source(source, opening))).toList();
  }

  public synchronized void clear() {
    sources = List.of();
  }

  /**
   * Replaces a resource's sources with those added until the returned action runs. They outlast
   * their resource, whose failure is described after it has closed.
   */
  public synchronized Runnable opening(Object resource) {
    sources = sources.stream().filter(each -> !resource.equals(each.resource())).toList();
    Object outer = opening;
    opening = resource;
    return () -> opened(outer);
  }

  private synchronized void opened(@Nullable Object outer) {
    opening = outer;
  }

  /** Returns an action that drops whatever is added from now on. */
  public Runnable checkpoint() {
    List<Source> before = sources;
    return () -> sources = before;
  }

  @Override
  public void forEach(BiConsumer<String, String> nameAndValue) {
    sources.forEach(each -> each.secrets().forEach(nameAndValue));
  }
}
