package dev.proofload.importers.curl;

import dev.proofload.importers.curl.ShellTokenizer.Word;
import dev.proofload.store.FileErrors;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Splits a command's words into curl's options, by their long names. */
final class CurlOptions {
  /** A URL is the option {@code url}. */
  record Option(String name, String bytes, int line) {}

  /**
   * Options that change nothing that a server sees. In these tables, a letter and a colon give the
   * short name, and = marks an option that takes a value.
   */
  private static final String IGNORED =
      """
      s:silent S:show-error v:verbose i:include show-headers f:fail fail-with-body fail-early
      #:progress-bar no-progress-meter N:no-buffer O:remote-name J:remote-header-name
      R:remote-time q:disable 4:ipv4 6:ipv6 Z:parallel o:output= output-dir= create-dirs
      w:write-out= D:dump-header= c:cookie-jar= trace= trace-ascii= trace-time stderr= basic raw
      tcp-nodelay no-keepalive keepalive-time= ssl-no-revoke ssl-revoke-best-effort
      styled-output no-styled-output 1:tlsv1 tlsv1.2 tlsv1.3 noproxy= no-sessionid
      """;

  /** Options that a plan cannot express. The import drops them and adds a note. */
  private static final String UNSUPPORTED =
      """
      connect-timeout= retry= retry-delay= retry-max-time= retry-all-errors retry-connrefused
      limit-rate= 0:http1.0 http3 http3-only x:proxy= U:proxy-user= proxy-insecure interface=
      max-filesize= ciphers= tls-max= capath= cert-type= key-type= y:speed-time= Y:speed-limit=
      post301 post302 post303 expect100-timeout= tr-encoding
      """;

  private static final String SUPPORTED =
      """
      url= X:request= H:header= A:user-agent= e:referer= b:cookie= u:user= oauth2-bearer= r:range=
      d:data= data-ascii= data-raw= data-binary= data-urlencode= json= url-query= F:form=
      form-string= T:upload-file= G:get I:head compressed L:location location-trusted max-redirs=
      k:insecure cacert= E:cert= key= http2 http2-prior-knowledge m:max-time= g:globoff
      http1.1 path-as-is resolve= connect-to=
      """;

  private static final Map<String, Boolean> TAKES_VALUE = new HashMap<>();
  private static final Map<Character, String> SHORT_NAMES = new HashMap<>();
  private static final Set<String> IGNORED_NAMES = define(IGNORED);
  static final Set<String> UNSUPPORTED_NAMES = define(UNSUPPORTED);

  static {
    define(SUPPORTED);
  }

  private CurlOptions() {}

  static List<Option> parse(String file, List<Word> words) {
    List<Option> options = new ArrayList<>();
    for (Iterator<Word> rest = words.iterator(); rest.hasNext(); ) {
      Word word = rest.next();
      String text = word.bytes();
      if (text.startsWith("--")) {
        String[] halves = text.substring(2).split("=", 2);
        if (!text.equals("--")) {
          options.add(option(file, halves[0], halves.length > 1 ? halves[1] : "", word, rest));
        }
      } else if (text.startsWith("-")) {
        for (int at = 1; at < text.length(); at++) {
          String name = SHORT_NAMES.getOrDefault(text.charAt(at), "" + text.charAt(at));
          options.add(option(file, name, text.substring(at + 1), word, rest));
          if (TAKES_VALUE.getOrDefault(name, false)) {
            break;
          }
        }
      } else {
        options.add(new Option("url", text, word.line()));
      }
    }
    options.removeIf(option -> IGNORED_NAMES.contains(option.name()));
    return options;
  }

  private static Option option(
      String file, String name, String attached, Word word, Iterator<Word> rest) {
    Boolean takesValue = TAKES_VALUE.get(name);
    if (takesValue == null) {
      throw FileErrors.at(
          file,
          word.line(),
          "The option %s cannot be imported.%s Take it out, and put what it does into the plan."
              .formatted(
                  (name.length() == 1 ? "-" : "--") + Text.shorten(name, 40),
                  name.length() == 1 ? "" : Text.suggestion(name, TAKES_VALUE.keySet())));
    } else if (!takesValue || !attached.isEmpty()) {
      return new Option(name, takesValue ? attached : "", word.line());
    } else if (!rest.hasNext()) {
      throw FileErrors.at(
          file,
          word.line(),
          "--" + name + " has no value, so the command is cut short. Copy it again.");
    }
    return new Option(name, rest.next().bytes(), word.line());
  }

  private static Set<String> define(String table) {
    List<String> names = new ArrayList<>();
    for (String entry : table.strip().split("\\s+", -1)) {
      String name = entry.replaceAll("^.:|=$", "");
      names.add(name);
      TAKES_VALUE.put(name, entry.endsWith("="));
      if (entry.charAt(1) == ':') {
        SHORT_NAMES.put(entry.charAt(0), name);
      }
    }
    return Set.copyOf(names);
  }
}
