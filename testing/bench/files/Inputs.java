import dev.proofload.Feed;
import dev.proofload.plan.PlanFile;
import dev.proofload.store.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntFunction;

/** Makes up files for testing/bench/read-files, and reads the kinds that no command only reads. */
public class Inputs {
  static final Random RANDOM = new Random(Long.getLong("seed", 1));
  static final long START = 1_740_000_000_000L;
  static final List<String> NOUNS = List.of("carts", "orders", "items", "users", "invoices");

  static String id = id();

  /** Either {@code KIND SIZE FILE} to write one, or {@code FILE} to read a plan or a feed. */
  public static void main(String[] args) throws IOException {
    Path file = Path.of(args[args.length - 1]);
    if (args.length == 1) {
      System.out.println(
          args[0].endsWith(".yaml")
              ? PlanFile.at(file).read().title()
              : Feed.of(file, Feed.Order.CYCLE).size());
      return;
    }
    try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(file))) {
      Format format = format(args[0]);
      out.print(format.head());
      for (int i = 0; i < Integer.parseInt(args[1]); i++) {
        out.print(format.row().apply(i));
      }
      out.print(format.tail());
    }
  }

  record Format(String head, IntFunction<String> row, String tail) {}

  static Format format(String kind) {
    return switch (kind) {
      case "har" ->
          new Format("{\"log\":{\"entries\":[", i -> (i == 0 ? "" : ",\n") + entry(i), "]}}");
      case "curl" -> new Format("", Inputs::curl, "");
      case "plan.yaml" -> new Format("base: http://127.0.0.1:1\nsteps:\n", Inputs::step, "");
      case "feed.csv" ->
          new Format(
              "name,email,token\n",
              i -> "\"Lee, A" + i + "\",u" + i + "@x.test," + id() + "\n",
              "");
      case "feed.jsonl" ->
          new Format(
              "", i -> "{\"n\":" + i + ",\"token\":\"" + id() + "\",\"tags\":[1,\"a\"]}\n", "");
      case "jtl" ->
          new Format(
              "timeStamp,elapsed,label,responseCode,responseMessage,threadName,dataType,success,"
                  + "failureMessage,bytes,sentBytes,grpThreads,allThreads,URL,Latency,IdleTime,Connect\n",
              Inputs::sample,
              "");
      case "jtl.xml" -> new Format("<testResults>\n", Inputs::element, "</testResults>\n");
      case "xstest" ->
          new Format(
              "", i -> "0," + millis() + ",81920,262144,agent1,5," + (1 << i % 6) + "\n", "");
      case "timings" -> new Format("", Inputs::timing, "");
      case "fit" -> new Format("users,throughput\n", i -> point(1 + i % 200), "");
      default -> throw new IllegalArgumentException(kind);
    };
  }

  /**
   * Of ten requests, six are for assets, one is for a page, and three are calls that share an id.
   */
  static String entry(int i) {
    String path = "/api/" + noun() + "/" + id;
    return switch (i % 10) {
      case 0 -> entry(i, "/shop/" + noun() + "?page=" + i, "", "text/html", page());
      case 1 ->
          entry(
              i, "/api/" + noun(), body(i), "application/json", "{\"id\":\"" + (id = id()) + "\"}");
      case 2 ->
          entry(
              i,
              path + "?expand=lines",
              "",
              "application/json",
              "[" + body(i) + "," + body(1) + "]");
      case 3 -> entry(i, path + "/lines", body(i), "application/json", body(i));
      default -> entry(i, "/static/" + id() + ".png", "", "image/png", "iVBORw0KGgo".repeat(200));
    };
  }

  static String entry(int i, String path, String body, String type, String reply) {
    Map<String, Object> request =
        Map.of(
            "method",
            body.isEmpty() ? "GET" : "POST",
            "url",
            "https://shop.test" + path,
            "postData",
            Map.of("mimeType", "application/json", "text", body),
            "headers",
            headers(
                "User-Agent", "Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/135.0",
                "Accept", type + ",*/*;q=0.8",
                "Accept-Language", "en-GB,en;q=0.5",
                "Referer", "https://shop.test/shop/items?page=" + i / 10,
                "Authorization", "Bearer 8f14e45fceea167a5a36dedd4bea2543",
                "Cookie", "sid=c9f0f895fb98ab9159f51fd0297e236d; lang=en"));
    Map<String, Object> response =
        Map.of(
            "status", 200,
            "content", Map.of("mimeType", type, "text", reply),
            "headers", headers("Content-Type", type, "ETag", id(), "X-Request-Id", id()));
    String time = Instant.ofEpochMilli(START + 150L * i).toString();
    return Json.MAPPER.writeValueAsString(
        Map.of("startedDateTime", time, "time", 40, "request", request, "response", response));
  }

  static List<Map<String, String>> headers(String... pairs) {
    return java.util.stream.IntStream.range(0, pairs.length / 2)
        .mapToObj(i -> Map.of("name", pairs[2 * i], "value", pairs[2 * i + 1]))
        .toList();
  }

  static String page() {
    StringBuilder page = new StringBuilder("<html><meta name=csrf content=" + id() + ">");
    for (int i = 0; i < 40; i++) {
      page.append(
          "<li><a href=\"/shop/" + noun() + "/" + RANDOM.nextInt(9000) + "\">Rope</a> in stock");
    }
    return page.toString();
  }

  static String body(int i) {
    return "{\"sku\":\"A-"
        + RANDOM.nextInt(9000)
        + "\",\"quantity\":"
        + i % 7
        + ",\"note\":\"By the door\"}";
  }

  static String curl(int i) {
    return "curl 'https://shop.test/api/"
        + noun()
        + "/"
        + i
        + "' \\\n  -H 'Accept: application/json' \\\n"
        + "  -H 'X-Api-Key: "
        + id()
        + "' --json '"
        + body(i)
        + "'\n";
  }

  static String step(int i) {
    return """
          - post: /%s/%s
            headers: {Authorization: "Bearer ${token%s}", X-Api-Key: %s}
            json: %s
            expect: {status: 200}
            save: {token%s: $.token}
        """
        .formatted(noun(), i, i - 1, id(), body(i), i)
        .replace("${token-1}", "none");
  }

  static String sample(int i) {
    boolean ok = RANDOM.nextInt(100) > 0;
    return (START + i)
        + ","
        + millis()
        + ",GET /"
        + noun()
        + "/"
        + i % 9
        + (ok ? ",200,OK" : ",503,Busy")
        + ",Shoppers 1-"
        + i % 200
        + ",text,"
        + ok
        + ",,5120,310,200,200,https://shop.test/items,20,0,1\n";
  }

  static String element(int i) {
    return "<httpSample t=\""
        + millis()
        + "\" ts=\""
        + (START + i)
        + "\" s=\"true\" lb=\"GET /"
        + noun()
        + "\" rc=\"200\" rm=\"OK\" tn=\"Shoppers 1-"
        + i % 200
        + "\" by=\"5120\" ng=\"200\" na=\"200\"/>\n";
  }

  static String timing(int i) {
    return "dateTime="
        + Instant.ofEpochMilli(START + i)
        + ";service=com.acme."
        + noun()
        + ";method=find"
        + i % 20
        + ";duration="
        + millis()
        + ";\n";
  }

  static String point(int users) {
    double law = 900.0 * users / (1 + 0.03 * (users - 1) + 0.0004 * users * (users - 1));
    return users + "," + Math.round(law * RANDOM.nextGaussian(1, 0.02)) + "\n";
  }

  static long millis() {
    return Math.round(Math.exp(RANDOM.nextGaussian(4, 0.8)));
  }

  static String noun() {
    return NOUNS.get(RANDOM.nextInt(NOUNS.size()));
  }

  static String id() {
    return new UUID(RANDOM.nextLong(), RANDOM.nextLong()).toString();
  }
}
