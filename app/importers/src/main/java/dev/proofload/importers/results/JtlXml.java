package dev.proofload.importers.results;

import static javax.xml.stream.XMLStreamConstants.CDATA;
import static javax.xml.stream.XMLStreamConstants.CHARACTERS;
import static javax.xml.stream.XMLStreamConstants.DTD;
import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import dev.proofload.importers.results.JtlSamples.Field;
import dev.proofload.store.FileErrors;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** JMeter's XML. A transaction contains its requests, and a request its sub-results. */
final class JtlXml {
  private static final int MAX_MESSAGE_LENGTH = 4000;

  private static final Map<String, Field> BY_ELEMENT =
      Stream.of(Field.values())
          .collect(Collectors.toMap(field -> field.element, Function.identity()));

  /** A sample whose end tag has not been read yet. */
  private record OpenSample(Map<Field, String> fields, int depth, boolean counts, LogLine place)
      implements JtlSamples.Sample {
    @Override
    public @Nullable String saved(Field field) {
      return fields.get(field);
    }
  }

  /**
   * Limits the bytes per parser event. The parser streams text, but buffers a whole tag or comment,
   * however long.
   */
  private static final class LimitedInput extends FilterInputStream {
    private static final int MAX_BYTES = 4 << 20;
    int bytesRead;

    LimitedInput(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int read = super.read(bytes, offset, length);
      bytesRead += read;
      if (bytesRead > MAX_BYTES) {
        throw new IOException("a tag or a comment is over 4 MiB.");
      }
      return read;
    }
  }

  private final Path file;
  private final JtlSamples samples;
  private final XMLStreamReader xml;
  private final Deque<OpenSample> open = new ArrayDeque<>();
  private final StringBuilder text = new StringBuilder();
  private @Nullable Field inField;
  private int depth;

  private JtlXml(Path file, JtlSamples samples, XMLStreamReader xml) {
    this.file = file;
    this.samples = samples;
    this.xml = xml;
  }

  static void read(Path file, JtlSamples samples) {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
    factory.setProperty("jdk.xml.maxElementDepth", "100");
    factory.setProperty("jdk.xml.cdataChunkSize", "65536");
    // Without a DTD, these limits would only count built-in entities such as &quot;, which any
    // large file is full of.
    factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", "0");
    factory.setProperty("jdk.xml.totalEntitySizeLimit", "0");
    try (XmlControlFilter mended = new XmlControlFilter(Files.newInputStream(file))) {
      LimitedInput in = new LimitedInput(mended);
      new JtlXml(file, samples, factory.createXMLStreamReader(in)).read(in);
      samples.replacedControls(mended.replaced());
    } catch (XMLStreamException e) {
      String cause = String.valueOf(e.getMessage()).replaceFirst("(?s)^.*Message: ", "");
      throw new LogLine(file, e.getLocation() == null ? 1 : e.getLocation().getLineNumber())
          .error(
              "the XML is broken: %s If the file was cut short, remove its last sample and end it with </testResults>."
                  .formatted(RowAggregator.quote(cause, 200)));
    } catch (IOException e) {
      throw FileErrors.unreadable(file, e);
    }
  }

  private void read(LimitedInput in) throws XMLStreamException {
    for (; xml.hasNext(); in.bytesRead = 0) {
      switch (xml.next()) {
        case DTD ->
            throw here().error("JMeter's results have no DOCTYPE, and none is read. Remove it.");
        case START_ELEMENT -> start(xml.getLocalName());
        case END_ELEMENT -> end();
        case CHARACTERS, CDATA -> {
          if (inField != null && text.length() < MAX_MESSAGE_LENGTH) {
            text.append(xml.getText());
          }
        }
        default -> {}
      }
    }
  }

  private void start(String element) {
    if (++depth == 1 && !element.equals("testResults")) {
      throw here()
          .error(
              "this is <%s>, and JMeter's results are <testResults>. Give the file that it wrote with -l."
                  .formatted(RowAggregator.quote(element, 40)));
    }
    OpenSample outer = open.peek();
    // JMeter saves a plugin's kind of sample under its class's name, with an element for each
    // field.
    Field field = BY_ELEMENT.get(element);
    inField =
        outer != null && (field == Field.FAILURE || depth == outer.depth() + 1) ? field : null;
    text.setLength(0);
    if (depth == 2 || isNestedSample(element)) {
      Map<Field, String> fields = new EnumMap<>(Field.class);
      for (Field each : Field.values()) {
        String value = xml.getAttributeValue(null, each.attribute);
        if (value != null) {
          fields.put(each, value);
        }
      }
      boolean counts = outer == null || (samples.isTransaction(outer) && outer.counts());
      open.push(new OpenSample(fields, depth, counts, here()));
    }
  }

  private boolean isNestedSample(String element) {
    return element.equals("httpSample")
        || element.equals("sample")
        || (element.contains(".") && element.endsWith("SampleResult"))
        || xml.getAttributeValue(null, Field.START.attribute) != null;
  }

  private void end() {
    OpenSample sample = open.peek();
    if (sample != null && depth == sample.depth()) {
      open.pop();
      add(sample);
    } else if (sample != null && inField != null && sample.get(inField).isBlank()) {
      sample.fields().put(inField, text.toString());
    }
    inField = null;
    depth--;
  }

  private void add(OpenSample sample) {
    OpenSample outer = open.peek();
    if (outer != null) {
      samples.noteNesting(outer, sample);
    }
    if (!sample.counts()) {
      samples.skipPart();
    } else if (sample.saved(Field.START) == null) {
      throw sample
          .place()
          .error(
              "this element has no timestamp (ts), so it cannot be counted. Have JMeter save timestamps, or remove it if it is not a sample.");
    } else {
      samples.add(sample, false, sample.place());
    }
  }

  private LogLine here() {
    return new LogLine(file, xml.getLocation().getLineNumber());
  }
}
