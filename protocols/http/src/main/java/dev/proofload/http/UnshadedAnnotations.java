package dev.proofload.http;

import java.lang.annotation.Annotation;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;

/**
 * Reads the Jackson annotations on users' types where our Jackson is relocated, as it is in the
 * library. Without this, a {@code @JsonProperty} there would be ignored in silence.
 */
final class UnshadedAnnotations extends JacksonAnnotationIntrospector {
  private static final long serialVersionUID = 1;

  private static final String SHADED_PREFIX = "dev.proofload.shaded.";

  @Override
  protected <A extends Annotation> @Nullable A _findAnnotation(Annotated member, Class<A> ours) {
    A found = super._findAnnotation(member, ours);
    if (found != null) {
      return found;
    }
    return member
        .annotations()
        .filter(theirs -> ours.getName().equals(SHADED_PREFIX + theirs.annotationType().getName()))
        .map(theirs -> ours.cast(translate(theirs, ours)))
        .findFirst()
        .orElse(null);
  }

  @Override
  protected boolean _hasAnnotation(Annotated member, Class<? extends Annotation> ours) {
    return _findAnnotation(member, ours) != null;
  }

  @Override
  protected boolean _hasOneOf(Annotated member, Class<? extends Annotation>[] ours) {
    return Arrays.stream(ours).anyMatch(one -> _hasAnnotation(member, one));
  }

  private Object translate(Object value, Class<?> ours) {
    return switch (value) {
      case Enum<?> constant ->
          Arrays.stream(ours.getEnumConstants())
              .filter(same -> ((Enum<?>) same).name().equals(constant.name()))
              .findFirst()
              .orElseThrow();
      case Annotation theirs ->
          Proxy.newProxyInstance(
              ours.getClassLoader(),
              new Class<?>[] {ours},
              (proxy, method, args) -> attribute(theirs, method, args));
      case Object[] values -> {
        Object[] copy = (Object[]) Array.newInstance(ours.getComponentType(), values.length);
        Arrays.setAll(copy, i -> translate(values[i], ours.getComponentType()));
        yield copy;
      }
      case Class<?> type -> relocated(type);
      default -> value;
    };
  }

  private Class<?> relocated(Class<?> type) {
    try {
      return Class.forName(SHADED_PREFIX + type.getName(), false, getClass().getClassLoader());
    } catch (ClassNotFoundException usersOwn) {
      return type;
    }
  }

  private Object attribute(Annotation theirs, Method ours, Object @Nullable [] args)
      throws ReflectiveOperationException {
    try {
      Method same = theirs.annotationType().getMethod(ours.getName(), ours.getParameterTypes());
      return translate(same.invoke(theirs, args), ours.getReturnType());
    } catch (NoSuchMethodException newerThanTheirs) {
      return ours.getDefaultValue();
    }
  }
}
