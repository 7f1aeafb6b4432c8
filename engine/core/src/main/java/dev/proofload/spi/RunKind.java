package dev.proofload.spi;

import dev.proofload.BadInput;
import dev.proofload.store.Json;
import dev.proofload.text.Text;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * The question that a run asks, as {@code run.json} keeps it. The engine ignores it.
 *
 * @param parameters what the answer needs beside the history; never a secret
 */
public record RunKind(String name, JsonNode parameters) {
  /** Whether the rules hold. */
  public static final RunKind RUN = new RunKind("run", Json.MAPPER.createObjectNode());

  /** With a record's components as the parameters. */
  public static RunKind of(String name, Record parameters) {
    return new RunKind(name, Json.MAPPER.valueToTree(parameters));
  }

  public <T extends Record> T parametersAs(Class<T> type) {
    try {
      return Json.MAPPER.treeToValue(parameters, type);
    } catch (JacksonException e) {
      throw new BadInput(
          "The parameters of '%s' in run.json are damaged: %s. Restore it from a copy."
              .formatted(Text.plain(name), Text.shorten(Text.plain(e.getOriginalMessage()), 200)),
          e);
    }
  }
}
