package dev.proofload.timing;

import dev.proofload.timing.recorder.CallFrame;
import dev.proofload.timing.recorder.CallRecorder;
import dev.proofload.timing.recorder.MethodRegistry;
import dev.proofload.timing.recorder.TimedMethodName;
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
final class TimingHandler implements InvocationHandler {
  /**
   * A method that can be invoked even if its interface is not public, and its id in the registry.
   */
  private record TimedMethod(Method callable, int id) {}

  private final CallRecorder recorder;
  private final Object target;
  private final Map<Method, TimedMethod> entries = new HashMap<>();

  private TimingHandler(CallRecorder recorder, Class<?> type, Object target) {
    this.recorder = recorder;
    this.target = target;
    List<Method> methods =
        Stream.of(type.getMethods()).filter(m -> !Modifier.isStatic(m.getModifiers())).toList();
    for (Method method : methods) {
      List<List<String>> overloads =
          methods.stream()
              .filter(other -> other.getName().equals(method.getName()) && !other.isBridge())
              .map(TimingHandler::parameters)
              .toList();
      TimedMethodName name =
          TimedMethodName.of(type.getName(), method.getName(), parameters(method), overloads);
      method.trySetAccessible();
      entries.put(method, new TimedMethod(method, recorder.registry().register(name)));
    }
  }

  static <T> T proxy(CallRecorder recorder, Class<T> type, T target) {
    if (!type.isInterface()) {
      throw new IllegalArgumentException(
          type.getName() + " is not an interface. Only the agent can time a class.");
    }
    TimingHandler calls =
        new TimingHandler(recorder, type, Objects.requireNonNull(target, "target"));
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, calls));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] given)
      throws Throwable {
    TimedMethod entry = entries.get(method);
    // A method of Object. equals() unwraps its argument, so that a proxy equals itself.
    if (entry == null) {
      boolean equals = given != null && method.getName().equals("equals");
      return equals && given != null ? target.equals(unwrapped(given[0])) : forward(method, given);
    }
    if (entry.id() == MethodRegistry.FULL || !recorder.registry().isEnabled(entry.id())) {
      return forward(entry.callable(), given);
    }
    CallFrame call = recorder.enter(entry.id());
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
    return other instanceof Proxy
            && Proxy.getInvocationHandler(other) instanceof TimingHandler calls
        ? calls.target
        : other;
  }

  private static List<String> parameters(Method method) {
    return Stream.of(method.getParameterTypes()).map(Class::getTypeName).toList();
  }
}
