package dev.proofload.http;

import dev.proofload.http.message.Fields;
import dev.proofload.spi.Instruments;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Several calls that one user makes at once. */
final class Batch {
  private Batch() {}

  static List<Response> send(Instruments instruments, List<Request> requests) {
    List<Call> calls = requests.stream().map(one -> new Call(one, null, Fields.NONE)).toList();
    requests.forEach(request -> request.session.latest = requests);
    List<Call> waiting = new ArrayList<>(calls);
    try {
      calls.forEach(Call::begin);
      while (!waiting.isEmpty()) {
        instruments.await(() -> waiting.stream().anyMatch(Call::getAsBoolean), Instruments.NEVER);
        waiting.removeIf(call -> call.getAsBoolean() && call.advance());
      }
    } catch (RuntimeException | Error stopped) {
      concludeAll(calls.stream().filter(Call::settled).toList(), new ArrayList<>());
      waiting.stream().filter(call -> !call.settled()).forEach(call -> call.abort(stopped));
      throw stopped;
    }
    List<Response> responses = new ArrayList<>();
    switch (concludeAll(calls, responses)) {
      case RuntimeException first -> throw first;
      case Error first -> throw first;
      case null, default -> {}
    }
    return responses;
  }

  /** Ends every call's step, and returns the first failure. */
  private static @Nullable Throwable concludeAll(List<Call> calls, List<Response> responses) {
    Throwable first = null;
    for (Call call : calls) {
      try {
        responses.add(call.conclude());
      } catch (RuntimeException | Error failed) {
        first = first == null ? failed : first;
      }
    }
    return first;
  }
}
