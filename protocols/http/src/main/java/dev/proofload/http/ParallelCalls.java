package dev.proofload.http;

import dev.proofload.http.message.HeaderFields;
import dev.proofload.spi.ProtocolContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Several calls that one user makes at once. */
final class ParallelCalls {
  private ParallelCalls() {}

  static List<Response> send(ProtocolContext context, List<Request> requests) {
    List<HttpCall> calls =
        requests.stream().map(one -> new HttpCall(one, null, HeaderFields.NONE)).toList();
    requests.forEach(request -> request.session.latestRequests = requests);
    List<HttpCall> waiting = new ArrayList<>(calls);
    try {
      calls.forEach(HttpCall::begin);
      while (!waiting.isEmpty()) {
        context.await(
            () -> waiting.stream().anyMatch(HttpCall::getAsBoolean), ProtocolContext.NEVER);
        waiting.removeIf(call -> call.getAsBoolean() && call.advance());
      }
    } catch (RuntimeException | Error stopped) {
      completeAll(calls.stream().filter(HttpCall::finished).toList(), new ArrayList<>());
      waiting.stream().filter(call -> !call.finished()).forEach(call -> call.abort(stopped));
      throw stopped;
    }
    List<Response> responses = new ArrayList<>();
    switch (completeAll(calls, responses)) {
      case RuntimeException first -> throw first;
      case Error first -> throw first;
      case null, default -> {}
    }
    return responses;
  }

  /** Ends every call's step, and returns the first failure. */
  private static @Nullable Throwable completeAll(List<HttpCall> calls, List<Response> responses) {
    Throwable first = null;
    for (HttpCall call : calls) {
      try {
        responses.add(call.complete());
      } catch (RuntimeException | Error failed) {
        first = first == null ? failed : first;
      }
    }
    return first;
  }
}
