package dev.proofload.timing;

import dev.proofload.timing.recorder.Call;
import dev.proofload.timing.recorder.Catalog;
import dev.proofload.timing.recorder.Name;
import dev.proofload.timing.recorder.Recorder;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a timing proxy does with a call. */
final class TimedCalls implements InvocationHandler {
  /**
   * A method that we may call even if its interface is not public, and its place in the catalog.
   */
  private record Entry(Method callable, int id) {}

  private final Recorder recorder;
  private final Object target;
  private final Map<Method, Entry> entries = new HashMap<>();

  private TimedCalls(Recorder recorder, Class<?> type, Object target) {
    this.recorder = recorder;
    this.target = target;
    List<Method> methods =
        Stream.of(type.getMethods()).filter(m -> !Modifier.isStatic(m.getModifiers())).toList();
    for (Method method : methods) {
      List<List<String>> overloads =
          methods.stream()
              .filter(other -> other.getName().equals(method.getName()) && !other.isBridge())
              .map(TimedCalls::parameters)
              .toList();
      Name name = Name.of(type.getName(), method.getName(), parameters(method), overloads);
      method.trySetAccessible();
      entries.put(method, new Entry(method, recorder.catalog().register(name)));
    }
  }

  static <T> T proxy(Recorder recorder, Class<T> type, T target) {
    if (!type.isInterface()) {
      throw new IllegalArgumentException(
          type.getName() + " is not an interface. Only the agent can time a class.");
    }
    TimedCalls calls = new TimedCalls(recorder, type, Objects.requireNonNull(target, "target"));
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, calls));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] given)
      throws Throwable {
    Entry entry = entries.get(method);
    if (entry == null) { // One of Object's. A proxy must equal itself.
      boolean equals = given != null && method.getName().equals("equals");
      return equals && given != null ? target.equals(unwrapped(given[0])) : forward(method, given);
    }
    if (entry.id() == Catalog.FULL || !recorder.catalog().isOn(entry.id())) {
      return forward(entry.callable(), given);
    }
    Call call = recorder.enter(entry.id());
    boolean threw = true;
    try {
      Object result = forward(entry.callable(), given);
      threw = false;
      return result;
    } finally {
      recorder.exit(call, threw);
    }
  }

  private @Nullable Object forward(Method method, @Nullable Object @Nullable [] arguments)
      throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw Objects.requireNonNull(e.getCause());
    }
  }

  private static @Nullable Object unwrapped(@Nullable Object other) {
    return other instanceof Proxy && Proxy.getInvocationHandler(other) instanceof TimedCalls calls
        ? calls.target
        : other;
  }

  private static List<String> parameters(Method method) {
    return Stream.of(method.getParameterTypes()).map(Class::getTypeName).toList();
  }
}
