package dev.proofload.importers.results;

import static javax.xml.stream.XMLStreamConstants.CDATA;
import static javax.xml.stream.XMLStreamConstants.CHARACTERS;
import static javax.xml.stream.XMLStreamConstants.DTD;
import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import dev.proofload.importers.results.JtlSamples.Field;
import dev.proofload.store.FileTrouble;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** JMeter's XML. A transaction holds its requests, and a request holds its parts. */
final class JtlXml {
  private static final int LONGEST_MESSAGE = 4000;

  /** A sample whose end has not come. */
  private record Open(Map<Field, String> fields, boolean counts, Place place)
      implements JtlSamples.Sample {
    @Override
    public String apply(Field field) {
      return fields.getOrDefault(field, "");
    }
  }

  /** The parser hands on text in pieces, but holds a tag or a comment whole, however long. */
  private static final class Ration extends FilterInputStream {
    private static final int MOST = 4 << 20;
    int taken;

    Ration(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int read = super.read(bytes, offset, length);
      taken += read;
      if (taken > MOST) {
        throw new IOException("a tag or a comment is over 4 MiB.");
      }
      return read;
    }
  }

  private final Path file;
  private final JtlSamples samples;
  private final XMLStreamReader xml;
  private final Deque<Open> open = new ArrayDeque<>();
  private final StringBuilder failure = new StringBuilder();
  private boolean inFailure;
  private boolean rooted;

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
    // With no DTD these two would count only the likes of &quot;, which fill any large file.
    factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", "0");
    factory.setProperty("jdk.xml.totalEntitySizeLimit", "0");
    try (Ration in = new Ration(new WithoutControls(Files.newInputStream(file)))) {
      new JtlXml(file, samples, factory.createXMLStreamReader(in)).read(in);
    } catch (XMLStreamException e) {
      String cause = String.valueOf(e.getMessage()).replaceFirst("(?s)^.*Message: ", "");
      throw new Place(file, e.getLocation() == null ? 1 : e.getLocation().getLineNumber())
          .mistake(
              "the XML is broken: %s If the file was cut short, remove its last sample and end it with </testResults>."
                  .formatted(Catalog.quote(cause, 200)));
    } catch (IOException e) {
      throw FileTrouble.unreadable(file, e);
    }
  }

  private void read(Ration in) throws XMLStreamException {
    for (; xml.hasNext(); in.taken = 0) {
      switch (xml.next()) {
        case DTD ->
            throw here().mistake("JMeter's results have no DOCTYPE, and none is read. Remove it.");
        case START_ELEMENT -> start(xml.getLocalName());
        case END_ELEMENT -> end(xml.getLocalName());
        case CHARACTERS, CDATA -> {
          if (inFailure && failure.length() < LONGEST_MESSAGE) {
            failure.append(xml.getText());
          }
        }
        default -> {}
      }
    }
  }

  private void start(String element) {
    if (!rooted && !element.equals("testResults")) {
      throw here()
          .mistake(
              "this is <%s>, and JMeter's results are <testResults>. Give the file that it wrote with -l."
                  .formatted(Catalog.quote(element, 40)));
    }
    rooted = true;
    inFailure = element.equals("failureMessage");
    failure.setLength(0);
    if (isSample(element)) {
      Map<Field, String> fields = new EnumMap<>(Field.class);
      for (Field field : Field.values()) {
        fields.put(
            field, Objects.requireNonNullElse(xml.getAttributeValue(null, field.attribute), ""));
      }
      Open outer = open.peek();
      open.push(
          new Open(fields, outer == null || (outer.counts() && outer.isTransaction()), here()));
    }
  }

  private void end(String element) {
    Open sample = open.peek();
    if (sample != null && inFailure && sample.apply(Field.FAILURE).isBlank()) {
      sample.fields().put(Field.FAILURE, failure.toString());
    } else if (sample != null && isSample(element)) {
      open.pop();
      if (sample.counts()) {
        samples.add(sample, false, sample.place());
      } else {
        samples.skipPart();
      }
    }
    inFailure = false;
  }

  private static boolean isSample(String element) {
    return element.equals("httpSample") || element.equals("sample");
  }

  private Place here() {
    return new Place(file, xml.getLocation().getLineNumber());
  }
}
