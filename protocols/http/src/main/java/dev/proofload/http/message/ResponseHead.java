package dev.proofload.http.message;

import java.util.List;

/** A reply's status and headers. Only {@link #fields} decodes all of the headers. */
public interface ResponseHead {
  String protocol();

  int status();

  /** The length that it declares for its body, or -1. */
  long contentLength();

  /** Whether it has a Content-Encoding. */
  boolean compressed();

  /** The values of its Set-Cookie headers. */
  List<String> cookies();

  HeaderFields fields();
}
