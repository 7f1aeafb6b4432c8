package dev.proofload.plan.yaml;

import dev.proofload.BadInput;
import dev.proofload.text.Text;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;

/** Turns the parser's complaint into the cause that a person would recognise. */
final class YamlSyntaxErrors {
  private YamlSyntaxErrors() {}

  /** The parser gave up at {@code stuck}, in something that began at {@code began}. */
  static BadInput explain(
      MarkedYamlEngineException error, SourceLocation problemAt, SourceLocation contextAt) {
    String problem = Text.plain(error.getProblem());
    String context = String.valueOf(error.getContext());
    String line = problemAt.line();
    // A no-break space after a colon makes the key mere text, and the parser stumbles only later.
    SourceLocation above =
        new SourceLocation(problemAt.file(), problemAt.text(), 0, problemAt.start())
            .find(":\u00a0");
    if (problem.contains("TAB") || line.matches(" *\t.*")) {
      return problemAt.error("YAML does not allow a tab here. Use spaces.");
    } else if (line.contains("\u00a0") || above.text().startsWith("\u00a0", above.start() + 1)) {
      return (line.contains("\u00a0") ? problemAt : above)
          .error("This line has a no-break space (U+00A0). Use ordinary spaces.");
    } else if (line.startsWith("```")) {
      return problemAt.error("This is a Markdown fence. Remove the lines with ```.");
    } else if (line.matches(".*[“”‘’].*")) {
      return problemAt.error("This line has curly quotes. Use straight ones: \" or '.");
    } else if (problemAt.text().startsWith("${", problemAt.start() - 1)) {
      return problemAt.error("Inside { } or [ ], put a value that has ${…} in quotes.");
    } else if (problem.contains("escape")) {
      return problemAt.error("Between double quotes a backslash is an escape. Use single quotes.");
    } else if (context.contains("quoted scalar")) {
      return contextAt.error("This quote is never closed.");
    } else if (context.contains("simple key")) {
      return contextAt.error("A key needs a colon and a space after it.");
    } else if (context.contains("flow")) {
      return problemAt.error(
          "A comma or a closing bracket is missing, or a value needs quotes: " + problem + ".");
    } else if (problem.contains("mapping values")) {
      return problemAt.error(
          "A key cannot start here. Line it up with its neighbours, see that the key before it has"
              + " a space after its colon, or put a value that has ': ' in quotes.");
    } else if (context.contains("block")) {
      return problemAt.error(
          "This does not fit with the lines above. Check its indentation and its quotes.");
    }
    return problemAt.error("This is not YAML: " + problem + ". A value may need quotes.");
  }
}
