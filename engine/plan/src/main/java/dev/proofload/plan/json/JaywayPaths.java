package dev.proofload.plan.json;

import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.JsonPath;
import com.jayway.jsonpath.JsonPathException;
import com.jayway.jsonpath.spi.json.Jackson3JsonNodeJsonProvider;
import com.jayway.jsonpath.spi.mapper.Jackson3MappingProvider;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** The dialect of JMeter and many other Java tools, with operators such as =~ and in. */
final class JaywayPaths {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();
  private static final Configuration TREES =
      Configuration.builder()
          .jsonProvider(new Jackson3JsonNodeJsonProvider(JSON))
          .mappingProvider(new Jackson3MappingProvider(JSON))
          .build();

  private JaywayPaths() {}

  static Optional<JsonPaths.Path> compile(String text) {
    try {
      JsonPath path = JsonPath.compile(text);
      return Optional.of((tree, values) -> read(path, tree));
    } catch (JsonPathException | IndexOutOfBoundsException malformed) {
      return Optional.empty();
    }
  }

  private static List<JsonNode> read(JsonPath path, JsonNode tree) {
    Object read;
    try {
      read = path.read(tree, TREES);
    } catch (JsonPathException nothing) {
      return List.of();
    }
    JsonNode found = read instanceof JsonNode node ? node : JSON.valueToTree(read);
    return found.isArray() && !path.isDefinite() ? found.valueStream().toList() : List.of(found);
  }
}
