package dev.proofload.importers.traffic;

import java.util.regex.Pattern;

/** Marks a shell variable in a request's text, in characters that no encoding changes. */
public final class ShellVariables {
  /** Its group is the variable's name. */
  public static final Pattern MARK = Pattern.compile("_proofload-env-(\\w+)-end_");

  private ShellVariables() {}

  public static String mark(String name) {
    return "_proofload-env-" + name + "-end_";
  }
}
