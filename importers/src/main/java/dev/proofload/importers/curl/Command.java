package dev.proofload.importers.curl;

import static dev.proofload.http.message.Fields.decode;

import dev.proofload.BadInput;
import dev.proofload.http.message.Fields;
import dev.proofload.http.message.Percent;
import dev.proofload.http.message.Url;
import dev.proofload.importers.curl.Options.Option;
import dev.proofload.importers.traffic.Exchange;
import dev.proofload.importers.traffic.Payload;
import dev.proofload.importers.traffic.Recording;
import dev.proofload.importers.traffic.Variables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The requests that curl makes of one command's options. */
final class Command {
  private static final Pattern GLOB =
      Pattern.compile("\\{[^{}]*,[^{}]*}|\\[(\\d+-\\d+|[a-zA-Z]-[a-zA-Z])(:\\d+)?]");

  private final Recording recording;
  private final Data data;
  private final List<String> urls = new ArrayList<>();
  private final List<String> query = new ArrayList<>();
  private final List<String> cookies = new ArrayList<>();
  private final List<String> given = new ArrayList<>();
  private final Set<String> removed = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, String> implied = new LinkedHashMap<>(Map.of("Accept", "*/*"));
  private String method = "";
  private String login = "";
  private String upload = "";
  private int redirects = 50;
  private boolean follows;
  private boolean get;
  private boolean head;
  private boolean globs = true;

  Command(Recording recording) {
    this.recording = recording;
    data = new Data(recording);
  }

  void take(Option option) {
    String value = decode(option.bytes());
    switch (option.name()) {
      case "url" -> urls.add(value);
      case "request" -> method = value;
      case "header" -> header(value);
      case "user-agent" -> implied.put("User-Agent", value);
      case "referer" -> implied.put("Referer", value.replaceFirst(";auto$", ""));
      case "oauth2-bearer" -> implied.put("Authorization", "Bearer " + value);
      case "range" -> implied.put("Range", "bytes=" + value);
      case "compressed" -> implied.put("Accept-Encoding", "deflate, gzip, br, zstd");
      case "cookie" -> cookie(value);
      case "user" -> login = value.contains(":") ? value : value + ":" + Variables.mark("PASSWORD");
      case "url-query" ->
          query.add(value.startsWith("+") ? value.substring(1) : Data.urlEncoded(option.bytes()));
      case "upload-file" -> upload = Data.file(value).path();
      case "get" -> get = true;
      case "head" -> head = true;
      case "globoff" -> globs = false;
      case "location", "location-trusted" -> follows = true;
      case "max-redirs" ->
          redirects = value.matches("\\d{1,2}") ? Math.min(50, Integer.parseInt(value)) : 50;
      case "insecure" -> recording.option("insecure", true);
      case "http2", "http2-prior-knowledge" -> recording.option("http2", true);
      case "max-time" -> recording.option("timeout", seconds(value));
      case "cacert", "key" -> recording.option(option.name(), Data.file(value));
      // What follows a colon is the key's password, unless it is a drive's path.
      case "cert" -> recording.option("cert", Data.file(value.replaceFirst("(?<=..):.*", "")));
      default -> {
        if (Options.NOTED_NAMES.contains(option.name())) {
          recording.note("The plan does without curl's --" + option.name() + ".");
        } else {
          data.take(option);
        }
      }
    }
  }

  void finish() {
    if (urls.isEmpty()) {
      throw new BadInput("This curl command has no URL.");
    } else if (!method.matches("[A-Za-z_-]*")) {
      throw new BadInput("-X needs a method, such as POST.");
    }
    if (follows) {
      recording.option("redirects", redirects);
    }
    Payload body = upload.isEmpty() ? data.body() : new Payload.Named(upload);
    String usual =
        head ? "HEAD" : !upload.isEmpty() ? "PUT" : data.isGiven() && !get ? "POST" : "GET";
    if (get && data.isGiven()) {
      if (!(body instanceof Payload.Text(String text))) {
        throw new BadInput("With -G, the data must be text in the command itself.");
      }
      query.addFirst(text);
      body = Payload.NONE;
    } else {
      implied.putAll(data.headers());
    }
    if (implied.containsKey("Range") && !body.equals(Payload.NONE)) {
      throw new BadInput("With a body, -r sets Content-Range. Write that header with -H.");
    }
    if (!cookies.isEmpty()) {
      implied.put("Cookie", String.join(";", cookies));
    }
    Fields headers = Recording.headers(given);
    for (var header : implied.entrySet()) {
      if (!removed.contains(header.getKey()) && !header.getValue().isEmpty()) {
        headers = headers.orElse(header.getKey(), header.getValue());
      }
    }
    for (String url : urls) {
      String verb = method.isEmpty() ? usual : method.toUpperCase(Locale.ROOT);
      var request = new Exchange.Request(verb, url(url), headers, body);
      recording.add(new Exchange(Instant.EPOCH, Instant.EPOCH, request, Exchange.Reply.NONE));
    }
  }

  private Url url(String written) {
    if (globs && GLOB.matcher(written).find()) {
      throw new BadInput(
          "curl makes several URLs of {a,b} or [1-9]. Write each one out, or add --globoff to send it as it is.");
    }
    // Browsers escape the brackets and braces that curl would expand.
    String plain = globs ? written.replaceAll("\\\\([\\[\\]{}])", "$1") : written;
    String absolute = Url.isAbsolute(plain) ? plain : "http://" + plain;
    if (Variables.MARK
        .matcher(absolute.replaceFirst("(?s)^.*?//([^/?#]*@)?([^/?#]*).*", "$2"))
        .find()) {
      throw new BadInput(
          "The URL's host is a variable. Write it out; --set base=… points the plan elsewhere.");
    }
    Url url = Url.parse(absolute);
    String path = url.path();
    if (!upload.isEmpty() && path.endsWith("/")) {
      path += Percent.value(Data.baseName(upload));
    }
    return new Url(
            url.origin(),
            login.isEmpty() ? url.login() : login,
            url.resolve("/." + path).path(),
            url.query())
        .withQuery(Percent.url(String.join("&", query)));
  }

  private void header(String line) {
    int colon = line.indexOf(':');
    if (line.startsWith("@")) {
      throw Data.unread("headers");
    } else if (colon > 0 && line.substring(colon + 1).isBlank()) {
      removed.add(line.substring(0, colon));
    } else if (colon > 0) {
      given.addAll(List.of(line.substring(0, colon).strip(), line.substring(colon + 1).strip()));
    } else if (colon < 0 && line.endsWith(";")) {
      given.addAll(List.of(line.substring(0, line.length() - 1), ""));
    }
  }

  private void cookie(String value) {
    if (value.contains("=") || Variables.MARK.matcher(value).find()) {
      cookies.add(value);
    } else if (!value.isEmpty()) {
      recording.note(
          "The file of cookies is not read. Each user keeps the cookies that replies set.");
    }
  }

  private static String seconds(String value) {
    if (!value.matches("\\d{1,6}(\\.\\d{1,9})?")) {
      throw new BadInput("--max-time needs a number of seconds.");
    }
    return Double.parseDouble(value) == 0 ? "1h" : value + "s";
  }
}
