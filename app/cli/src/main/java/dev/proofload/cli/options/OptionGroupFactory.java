package dev.proofload.cli.options;

import java.util.HashMap;
import java.util.Map;
import picocli.CommandLine;

/**
 * Gives a parser one instance of each group of options. When a flag is given twice, picocli asks
 * for new groups, which would silently drop the flags before it, rules included.
 */
public final class OptionGroupFactory implements CommandLine.IFactory {
  private final Map<Class<?>, Object> groups = new HashMap<>();

  @Override
  public <K> K create(Class<K> type) throws Exception {
    if (!type.getPackageName().equals(OptionGroupFactory.class.getPackageName())) {
      return CommandLine.defaultFactory().create(type);
    }
    if (!groups.containsKey(type)) {
      groups.put(type, CommandLine.defaultFactory().create(type));
    }
    return type.cast(groups.get(type));
  }
}
