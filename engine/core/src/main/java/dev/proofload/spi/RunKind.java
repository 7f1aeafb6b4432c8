package dev.proofload.spi;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.store.Json;
import dev.proofload.text.Text;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.type.TypeReference;

/**
 * The question that a run asks, as {@code run.json} keeps it. The engine ignores it.
 *
 * @param parameters what the answer needs beside the history; never a secret
 */
public record RunKind(String name, Map<String, @Nullable Object> parameters)
    implements Plan.Option {
  /** Whether the rules hold. */
  public static final RunKind RUN = new RunKind("run", Map.of());

  /** The kind given to {@link Plan#using}, or else {@link #RUN}. */
  public static RunKind of(Plan plan) {
    return plan.option(RunKind.class).orElse(RUN);
  }

  /** With a record's components as the parameters. */
  public static RunKind of(String name, Record parameters) {
    return new RunKind(name, Json.MAPPER.convertValue(parameters, new TypeReference<>() {}));
  }

  public <T extends Record> T parametersAs(Class<T> type) {
    try {
      return Json.MAPPER.treeToValue(Json.MAPPER.valueToTree(parameters), type);
    } catch (JacksonException e) {
      throw new BadInput(
          "The parameters of '%s' in run.json are damaged: %s. Restore it from a copy."
              .formatted(Text.plain(name), Text.shorten(Text.plain(e.getOriginalMessage()), 200)),
          e);
    }
  }
}
