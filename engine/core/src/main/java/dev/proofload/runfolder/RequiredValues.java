package dev.proofload.runfolder;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Executable;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedField;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;

/**
 * Refuses null in JSON wherever the type does not allow it, so that a damaged file fails when it is
 * read. A component that older files lack must be {@link Nullable}, or have a {@link JsonInclude}.
 */
final class RequiredValues extends JacksonAnnotationIntrospector {
  private static final long serialVersionUID = 1;

  @Override
  public JsonSetter.Value findSetterInfo(MapperConfig<?> config, Annotated member) {
    AnnotatedType type =
        switch (member) {
          case AnnotatedField field -> field.getAnnotated().getAnnotatedType();
          case AnnotatedParameter parameter
              when parameter.getOwner().getAnnotated() instanceof Executable owner ->
              owner.getAnnotatedParameterTypes()[parameter.getIndex()];
          default -> null;
        };
    boolean optional = member.getRawType().isPrimitive() || member.hasAnnotation(JsonInclude.class);
    return type == null || optional || type.isAnnotationPresent(Nullable.class)
        ? super.findSetterInfo(config, member)
        : JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL);
  }
}
