package dev.proofload.plan.yaml;

import dev.proofload.BadInput;
import dev.proofload.plan.yaml.YamlNode.Entry;
import dev.proofload.plan.yaml.YamlNode.Mapping;
import dev.proofload.plan.yaml.YamlNode.Scalar;
import dev.proofload.plan.yaml.YamlNode.Sequence;
import dev.proofload.store.FileErrors;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Reads one YAML document into nodes, within limits on size, nesting and aliases. */
public final class YamlParser {
  public static final int MAX_BYTES = 8 << 20;
  private static final int MAX_DEPTH = 100;
  private static final int MAX_VALUES = 250_000;

  /** The parser copies a long value again for each refill, and holds six bytes a character. */
  private static final int BUFFER_CHARS = 1 << 17;

  /** Bounds the plan once aliases are written out, counting each value as ten characters more. */
  private static final long MAX_EXPANDED_CHARS = 32 << 20;

  private record Anchored(YamlNode node, long size, int height) {}

  private final String file;
  private final String text;
  private final Iterator<Event> events;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private long size;
  private int values;
  private int maxDepthSeen;

  // The parser counts code points. These follow it, so that finding an index takes no rescan.
  private int codePoint;
  private int index;

  private YamlParser(String file, String text) {
    this.file = file;
    this.text = text;
    LoadSettings settings =
        LoadSettings.builder().setCodePointLimit(MAX_BYTES).setBufferSize(BUFFER_CHARS).build();
    events = new Parse(settings).parseString(text).iterator();
  }

  public static YamlNode read(Path file) {
    return parse(file.toString(), readText(file).text());
  }

  /** A whole file as one scalar. */
  public static YamlNode readText(Path file) {
    StringWriter text;
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new BadInput(
            Text.plain(file + " is larger than 8 MB. Move data to a feed or a body_file."));
      }
      text = new StringWriter(bytes.length);
      new YamlUnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
    } catch (IOException e) {
      throw FileErrors.unreadable(file, e);
    }
    String all = text.toString();
    return new Scalar(all, false, new SourceLocation(file.toString(), all, 0, all.length()));
  }

  public static YamlNode parse(String file, String text) {
    YamlParser yaml = new YamlParser(file, text);
    try {
      return yaml.document();
    } catch (MarkedYamlEngineException e) {
      throw YamlSyntaxErrors.explain(
          e, yaml.place(e.getProblemMark()), yaml.place(e.getContextMark().or(e::getProblemMark)));
    } catch (ReaderException e) {
      int at = Math.max(0, text.indexOf(e.getCodePoint()));
      throw new SourceLocation(file, text, at, at)
          .error(
              "YAML does not allow the character U+%04X. Remove it, and save the file as UTF-8."
                  .formatted(e.getCodePoint()));
    } catch (YamlEngineException e) {
      throw new BadInput(Text.plain(file + " is not YAML: " + e.getMessage()), e);
    }
  }

  private YamlNode document() {
    List<YamlNode> documents = new ArrayList<>();
    while (events.hasNext()) {
      if (events.next() instanceof NodeEvent first) {
        YamlNode node = node(first, 1);
        if (!(node instanceof Scalar scalar && scalar.isNull())) {
          documents.add(node);
        }
      }
    }
    if (documents.isEmpty()) {
      throw new BadInput(Text.plain(file + " is empty. 'proofload init' writes a first plan."));
    }
    if (documents.size() > 1) {
      throw documents.get(1).error("A file holds one plan. Remove the '---' before this.");
    }
    return documents.getFirst();
  }

  private YamlNode node(Event event, int depth) {
    SourceLocation start = place(event.getStartMark());
    if (++values > MAX_VALUES) {
      throw start.error(
          "The plan has over %s keys and values. Move data to a feed or a body_file."
              .formatted(Numbers.count(MAX_VALUES)));
    }
    if (event instanceof AliasEvent alias) {
      String name = alias.getAlias().getValue();
      Anchored target = anchors.get(name);
      if (target == null) {
        throw start.error(
            "No anchor '&%s' is complete before here. Put text that starts with * in quotes."
                .formatted(Text.plain(name)));
      }
      checkLimits(target.size(), depth + target.height(), start);
      return target.node();
    }
    long sizeBefore = size;
    int deepestBefore = maxDepthSeen;
    maxDepthSeen = 0;
    checkLimits(10 + (event instanceof ScalarEvent s ? s.getValue().length() : 0), depth, start);
    YamlNode node =
        event instanceof ScalarEvent scalar
            ? scalar(scalar, start)
            : collection((CollectionStartEvent) event, start, depth);
    ((NodeEvent) event)
        .getAnchor()
        .ifPresent(
            name ->
                anchors.put(
                    name.getValue(), new Anchored(node, size - sizeBefore, maxDepthSeen - depth)));
    maxDepthSeen = Math.max(maxDepthSeen, deepestBefore);
    return node;
  }

  private Scalar scalar(ScalarEvent event, SourceLocation start) {
    rejectTag(event.getTag().filter(tag -> !tag.endsWith(":str")), start);
    return new Scalar(
        event.getValue(), event.isPlain() && event.getTag().isEmpty(), to(start, event));
  }

  private YamlNode collection(CollectionStartEvent first, SourceLocation start, int depth) {
    rejectTag(first.getTag(), start);
    List<YamlNode> items = new ArrayList<>();
    Event event = events.next();
    for (; event instanceof NodeEvent; event = events.next()) {
      items.add(node(event, depth + 1));
    }
    return event.getEventId() == Event.ID.SequenceEnd
        ? new Sequence(items, to(start, event))
        : mapping(items, to(start, event));
  }

  private static Mapping mapping(List<YamlNode> keysAndValues, SourceLocation location) {
    List<Entry> own = new ArrayList<>();
    Map<String, Entry> merged = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.size(); i += 2) {
      YamlNode value = keysAndValues.get(i + 1);
      if (!(keysAndValues.get(i) instanceof Scalar key)) {
        throw keysAndValues.get(i).error("A key must be text. Put text with { or [ in quotes.");
      } else if (key.plain() && key.text().equals("<<")) {
        for (YamlNode other : value.items()) {
          if (!(other instanceof Mapping)) {
            throw key.error("'<<' merges a mapping, as in <<: *defaults.");
          }
          other.entries().forEach(entry -> merged.putIfAbsent(entry.name(), entry));
        }
      } else {
        own.add(new Entry(key, value));
      }
    }
    merged.putAll(Mapping.of(own, location).byName());
    return new Mapping(merged, location);
  }

  private static void rejectTag(Optional<String> tag, SourceLocation location) {
    if (tag.isPresent()) {
      throw location.error("A plan has no YAML tags. Put text that starts with ! in quotes.");
    }
  }

  private void checkLimits(long by, int depth, SourceLocation location) {
    size += by;
    maxDepthSeen = Math.max(maxDepthSeen, depth);
    if (depth > MAX_DEPTH) {
      throw location.error("This is nested more than " + MAX_DEPTH + " levels deep.");
    }
    if (size > MAX_EXPANDED_CHARS) {
      throw location.error(
          "With its aliases written out, the plan is larger than %s characters. Use fewer."
              .formatted(Numbers.count(MAX_EXPANDED_CHARS)));
    }
  }

  private SourceLocation to(SourceLocation start, Event last) {
    return new SourceLocation(file, text, start.start(), place(last.getEndMark()).start());
  }

  private SourceLocation place(Optional<Mark> mark) {
    int next = mark.map(Mark::getIndex).orElse(codePoint);
    index = text.offsetByCodePoints(index, next - codePoint);
    codePoint = next;
    return new SourceLocation(file, text, index, index);
  }
}
