package dev.proofload.report.run;

import dev.proofload.Result;
import dev.proofload.Verdict;
import dev.proofload.analysis.Answer;
import dev.proofload.text.Text;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** A result as CI servers read it: one test for the verdict, and one for each rule. */
final class JunitXml {
  private record Case(String name, Verdict verdict, String reason, double seconds) {}

  private JunitXml() {}

  static String of(String title, Answer answer) {
    Result result = answer.result();
    List<Case> cases = new ArrayList<>();
    cases.add(new Case("verdict", result.verdict(), result.reason(), result.seconds()));
    result.rules().forEach(r -> cases.add(new Case(r.rule(), r.verdict(), r.reason(), 0)));
    answer.checks().forEach(c -> cases.add(new Case(c.name(), c.verdict(), c.reason(), 0)));
    StringWriter text = new StringWriter();
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
      xml.writeStartDocument("UTF-8", "1.0");
      xml.writeCharacters("\n");
      xml.writeStartElement("testsuite");
      xml.writeAttribute("name", Text.plain(title));
      xml.writeAttribute("tests", Integer.toString(cases.size()));
      xml.writeAttribute("failures", count(cases, Verdict.FAIL));
      xml.writeAttribute("errors", count(cases, Verdict.INVALID));
      xml.writeAttribute("skipped", "0");
      xml.writeAttribute("time", time(result.seconds()));
      for (Case test : cases) {
        write(xml, title, test);
      }
      xml.writeCharacters("\n");
      xml.writeEndDocument();
      xml.close();
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    return text + "\n";
  }

  private static void write(XMLStreamWriter xml, String title, Case test)
      throws XMLStreamException {
    xml.writeCharacters("\n  ");
    xml.writeStartElement("testcase");
    xml.writeAttribute("classname", Text.plain(title));
    xml.writeAttribute("name", Text.plain(test.name()));
    xml.writeAttribute("time", time(test.seconds()));
    if (test.verdict() == Verdict.PASS) {
      xml.writeStartElement("system-out");
    } else {
      xml.writeStartElement(test.verdict() == Verdict.FAIL ? "failure" : "error");
      xml.writeAttribute("type", test.verdict().toString());
      xml.writeAttribute("message", Text.plain(test.reason()));
    }
    xml.writeCharacters(Text.plain(test.reason()));
    xml.writeEndElement();
    xml.writeEndElement();
  }

  private static String count(List<Case> cases, Verdict verdict) {
    return Long.toString(cases.stream().filter(test -> test.verdict() == verdict).count());
  }

  private static String time(double seconds) {
    return String.format(Locale.ROOT, "%.3f", seconds);
  }
}
