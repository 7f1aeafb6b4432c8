package dev.proofload.plan.yaml;

import dev.proofload.BadInput;
import dev.proofload.text.Text;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;

/** Turns the parser's complaint into the cause that a person would recognise. */
final class SyntaxAdvice {
  private SyntaxAdvice() {}

  /** The parser gave up at {@code stuck}, in something that began at {@code began}. */
  static BadInput explain(MarkedYamlEngineException error, Place stuck, Place began) {
    String problem = Text.plain(error.getProblem());
    String context = String.valueOf(error.getContext());
    String line = stuck.line();
    // A no-break space after a colon makes the key mere text, and the parser stumbles only later.
    Place above = new Place(stuck.file(), stuck.text(), 0, stuck.start()).find(":\u00a0");
    if (problem.contains("TAB") || line.matches(" *\t.*")) {
      return stuck.mistake("YAML does not allow a tab here. Use spaces.");
    } else if (line.contains("\u00a0") || above.text().startsWith("\u00a0", above.start() + 1)) {
      return (line.contains("\u00a0") ? stuck : above)
          .mistake("This line has a no-break space (U+00A0). Use ordinary spaces.");
    } else if (line.startsWith("```")) {
      return stuck.mistake("This is a Markdown fence. Remove the lines with ```.");
    } else if (line.matches(".*[“”‘’].*")) {
      return stuck.mistake("This line has curly quotes. Use straight ones: \" or '.");
    } else if (stuck.text().startsWith("${", stuck.start() - 1)) {
      return stuck.mistake("Inside { } or [ ], put a value that has ${…} in quotes.");
    } else if (problem.contains("escape")) {
      return stuck.mistake("Between double quotes a backslash is an escape. Use single quotes.");
    } else if (context.contains("quoted scalar")) {
      return began.mistake("This quote is never closed.");
    } else if (context.contains("simple key")) {
      return began.mistake("A key needs a colon and a space after it.");
    } else if (context.contains("flow")) {
      return stuck.mistake(
          "A comma or a closing bracket is missing, or a value needs quotes: " + problem + ".");
    } else if (problem.contains("mapping values")) {
      return stuck.mistake(
          "A key cannot start here. Line it up with its neighbours, see that the key before it has"
              + " a space after its colon, or put a value that has ': ' in quotes.");
    } else if (context.contains("block")) {
      return stuck.mistake(
          "This does not fit with the lines above. Check its indentation and its quotes.");
    }
    return stuck.mistake("This is not YAML: " + problem + ". A value may need quotes.");
  }
}
