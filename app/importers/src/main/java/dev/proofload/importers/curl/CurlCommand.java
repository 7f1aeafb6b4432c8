package dev.proofload.importers.curl;

import static dev.proofload.http.message.HeaderFields.decode;

import dev.proofload.BadInput;
import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.message.PercentEncoding;
import dev.proofload.http.message.Url;
import dev.proofload.importers.curl.CurlConnectionOptions.Version;
import dev.proofload.importers.curl.CurlOptions.Option;
import dev.proofload.importers.traffic.Payload;
import dev.proofload.importers.traffic.RecordedExchange;
import dev.proofload.importers.traffic.Recording;
import dev.proofload.importers.traffic.ShellVariables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Builds the requests that curl would send for one command. */
final class CurlCommand {
  private static final Pattern GLOB =
      Pattern.compile("\\{[^{}]*,[^{}]*}|\\[(\\d+-\\d+|[a-zA-Z]-[a-zA-Z])(:\\d+)?]");

  private final Recording recording;
  private final CurlConnectionOptions connections;
  private final CurlBody data;
  private final List<String> uploads = new ArrayList<>();
  private final List<String> urls = new ArrayList<>();
  private final List<String> query = new ArrayList<>();
  private final List<String> cookies = new ArrayList<>();
  private final List<String> explicitHeaders = new ArrayList<>();
  private final Set<String> removedHeaders = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, String> impliedHeaders = new LinkedHashMap<>(Map.of("Accept", "*/*"));
  private String method = "";
  private String login = "";
  private int redirects = 50;
  private boolean followsRedirects;
  private boolean get;
  private boolean head;
  private boolean globs = true;
  private boolean keepsDots;
  private Version version = Version.HTTP1;

  CurlCommand(Recording recording, CurlConnectionOptions connections) {
    this.connections = connections;
    this.recording = recording;
    data = new CurlBody(recording);
  }

  void apply(Option option) {
    String value = decode(option.bytes());
    switch (option.name()) {
      case "url" -> urls.add(value);
      case "request" -> method = value;
      case "header" -> header(value);
      case "user-agent" -> impliedHeaders.put("User-Agent", value);
      case "referer" -> referer(value);
      case "oauth2-bearer" -> impliedHeaders.put("Authorization", "Bearer " + value);
      case "range" ->
          impliedHeaders.put("Range", "bytes=" + value + (value.contains("-") ? "" : "-"));
      case "compressed" -> impliedHeaders.put("Accept-Encoding", "deflate, gzip, br, zstd");
      case "cookie" -> cookie(value);
      case "user" ->
          login = value.contains(":") ? value : value + ":" + ShellVariables.mark("PASSWORD");
      case "url-query" ->
          query.add(
              value.startsWith("+") ? value.substring(1) : CurlBody.urlEncoded(option.bytes()));
      case "upload-file" -> uploads.add(CurlBody.file(value).path());
      case "get" -> get = true;
      case "head" -> head = true;
      case "globoff" -> globs = false;
      case "path-as-is" -> keepsDots = true;
      case "location" -> followsRedirects = true;
      case "location-trusted" -> {
        followsRedirects = true;
        recording.note(
            "Unlike --location-trusted, the plan sends no credentials to another host after a redirect.");
      }
      case "max-redirs" ->
          redirects = value.matches("\\d{1,2}") ? Math.min(50, Integer.parseInt(value)) : 50;
      case "insecure" -> recording.option("insecure", true);
      case "http1.1" -> version = Version.HTTP1;
      case "http2" -> version = Version.HTTP2_OFFERED;
      case "http2-prior-knowledge" -> version = Version.HTTP2_ASSUMED;
      case "resolve" -> connections.resolve(value);
      case "connect-to" -> connections.connectTo(value);
      case "max-time" -> recording.option("timeout", seconds(value));
      case "cacert", "key" -> recording.option(option.name(), CurlBody.file(value));
      case "cert" -> cert(value);
      default -> {
        if (CurlOptions.UNSUPPORTED_NAMES.contains(option.name())) {
          recording.note("The plan does without curl's --" + option.name() + ".");
        } else {
          data.apply(option);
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
    if (followsRedirects) {
      recording.option("redirects", redirects);
    }
    // Each -T goes with one URL, in order.
    for (int i = 0; i < urls.size(); i++) {
      add(urls.get(i), i < uploads.size() ? uploads.get(i) : "");
    }
  }

  private void add(String written, String upload) {
    List<String> pairs = new ArrayList<>(query);
    Payload body = upload.isEmpty() ? data.body() : new Payload.FileReference(upload);
    String usual =
        head ? "HEAD" : !upload.isEmpty() ? "PUT" : data.isGiven() && !get ? "POST" : "GET";
    if (get && data.isGiven()) {
      if (!(body instanceof Payload.Text(String text))) {
        throw new BadInput("With -G, the data must be text in the command itself.");
      }
      pairs.addFirst(text);
      body = Payload.NONE;
    } else {
      impliedHeaders.putAll(data.headers());
    }
    if (impliedHeaders.containsKey("Range") && !body.equals(Payload.NONE)) {
      throw new BadInput("With a body, -r sets Content-Range. Write that header with -H.");
    }
    if (!cookies.isEmpty()) {
      impliedHeaders.put("Cookie", String.join(";", cookies));
    }
    HeaderFields headers = Recording.headers(explicitHeaders);
    for (var header : impliedHeaders.entrySet()) {
      if (!removedHeaders.contains(header.getKey()) && !header.getValue().isEmpty()) {
        headers = headers.plusIfAbsent(header.getKey(), header.getValue());
      }
    }
    if (!upload.isEmpty() && headers.first("Content-Type") == null) {
      recording.note(
          "curl's -T sends no Content-Type. The plan sends the one that the file's name suggests.");
    }
    String verb = method.isEmpty() ? usual : method.toUpperCase(Locale.ROOT);
    Url url = url(written, upload).withQuery(PercentEncoding.encodeUrl(String.join("&", pairs)));
    connections.request(url.origin(), version);
    var request = new RecordedExchange.Request(verb, url, headers, body);
    recording.add(
        new RecordedExchange(
            Instant.EPOCH, Instant.EPOCH, request, RecordedExchange.Response.NONE));
  }

  private Url url(String written, String upload) {
    if (globs && GLOB.matcher(written).find()) {
      throw new BadInput(
          "curl makes several URLs of {a,b} or [1-9]. Write each one out, or add --globoff to send it as it is.");
    }
    // Browsers escape the brackets and braces that curl would expand.
    String plain = globs ? written.replaceAll("\\\\([\\[\\]{}])", "$1") : written;
    String absolute = Url.isAbsolute(plain) ? plain : "http://" + plain;
    if (ShellVariables.MARK
        .matcher(absolute.replaceFirst("(?s)^.*?//([^/?#]*@)?([^/?#]*).*", "$2"))
        .find()) {
      throw new BadInput(
          "The URL's host is a variable. Write it out; --set base=… points the plan elsewhere.");
    }
    Url url = Url.parse(absolute);
    String path = url.path();
    if (!upload.isEmpty() && path.endsWith("/")) {
      path += PercentEncoding.encodeValue(CurlBody.baseName(upload));
    }
    return new Url(
        url.origin(),
        login.isEmpty() ? url.userInfo() : login,
        keepsDots ? path : url.resolve("/." + path).path(),
        url.query());
  }

  private void header(String line) {
    int colon = line.indexOf(':');
    if (line.startsWith("@")) {
      throw CurlBody.unreadFileError("headers");
    } else if (colon > 0 && line.substring(colon + 1).isBlank()) {
      removedHeaders.add(line.substring(0, colon));
    } else if (colon > 0) {
      explicitHeaders.addAll(
          List.of(line.substring(0, colon).strip(), line.substring(colon + 1).strip()));
    } else if (colon < 0 && line.endsWith(";")) {
      explicitHeaders.addAll(List.of(line.substring(0, line.length() - 1), ""));
    }
  }

  private void referer(String value) {
    impliedHeaders.put("Referer", value.replaceFirst(";auto$", ""));
    if (value.endsWith(";auto")) {
      recording.note("Unlike --referer ';auto', the plan does not set Referer after a redirect.");
    }
  }

  /** Text after a colon is the key's password, unless the colon follows a drive letter. */
  private void cert(String value) {
    String file = value.replaceFirst("(?<=..):.*", "");
    recording.option("cert", CurlBody.file(file));
    if (!file.equals(value)) {
      recording.note("The key's password is left out. Add key_password under http in the plan.");
    }
  }

  private void cookie(String value) {
    if (value.contains("=") || ShellVariables.MARK.matcher(value).find()) {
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
