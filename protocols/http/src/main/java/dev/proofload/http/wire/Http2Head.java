package dev.proofload.http.wire;

import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.message.ResponseHead;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http2.Http2Headers;
import java.util.ArrayList;
import java.util.List;

/** The head of an HTTP/2 reply. */
record Http2Head(int status, Http2Headers headers) implements ResponseHead {
  Http2Head(Http2Headers headers) {
    this(headers.getInt(Http2Headers.PseudoHeaderName.STATUS.value(), 0), headers);
  }

  @Override
  public String protocol() {
    return "HTTP/2";
  }

  @Override
  public long contentLength() {
    return headers.getLong(HttpHeaderNames.CONTENT_LENGTH, -1);
  }

  @Override
  public boolean compressed() {
    return headers.contains(HttpHeaderNames.CONTENT_ENCODING);
  }

  @Override
  public List<String> cookies() {
    return headers.contains(HttpHeaderNames.SET_COOKIE)
        ? headers.getAll(HttpHeaderNames.SET_COOKIE).stream().map(Http2Head::text).toList()
        : List.of();
  }

  @Override
  public HeaderFields fields() {
    List<String> pairs = new ArrayList<>();
    headers.forEach(
        header -> {
          if (!Http2Headers.PseudoHeaderName.hasPseudoHeaderFormat(header.getKey())) {
            pairs.add(header.getKey().toString());
            pairs.add(text(header.getValue()));
          }
        });
    return HeaderFields.of(pairs);
  }

  /** A line break must not go back to a server in a cookie. */
  private static String text(CharSequence value) {
    return value.toString().replace('\r', ' ').replace('\n', ' ');
  }
}
