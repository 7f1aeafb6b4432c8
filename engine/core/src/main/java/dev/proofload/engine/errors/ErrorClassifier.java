package dev.proofload.engine.errors;

import dev.proofload.Failure;
import dev.proofload.Result.ErrorCount;
import dev.proofload.Secrets;
import dev.proofload.secrets.Redaction;
import dev.proofload.spi.ResourceShortage;
import dev.proofload.text.NameLimiter;
import dev.proofload.text.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;

/** Sorts failures into kinds, and keeps one redacted sample for each step and kind. */
public final class ErrorClassifier {
  private static final int MAX_SAMPLE_LENGTH = 1000;
  private static final int MAX_CAUSE_DEPTH = 10;
  private static final Set<Class<?>> WRAPPERS =
      Set.of(
          RuntimeException.class,
          UncheckedIOException.class,
          ExecutionException.class,
          CompletionException.class,
          ExceptionInInitializerError.class);

  private record StepErrors(NameLimiter kinds, Map<String, ErrorCount> firstByKind) {}

  private final Map<String, StepErrors> steps = new ConcurrentHashMap<>();
  private final StackLocator stackLocator;

  public ErrorClassifier(StackLocator stackLocator) {
    this.stackLocator = stackLocator;
  }

  /** One error to count, with the sample and the user of the first of its kind. */
  public ErrorCount of(String step, Throwable failure, int user, Secrets secrets) {
    StepErrors known =
        steps.computeIfAbsent(
            step, key -> new StepErrors(NameLimiter.ofErrors(), new ConcurrentHashMap<>()));
    String kind = known.kinds().admit(kind(failure), secrets);
    ErrorCount first = known.firstByKind().get(kind);
    if (first != null) {
      return first;
    }
    ErrorCount made = new ErrorCount(step, kind, 1, sample(failure, secrets), user);
    return Objects.requireNonNullElse(known.firstByKind().putIfAbsent(kind, made), made);
  }

  /** A failure's kind and sample, for a sentence. */
  public String describe(Throwable failure, Secrets secrets) {
    return Text.plain(Redaction.ofSecrets(kind(failure), secrets))
        + ": "
        + sample(failure, secrets);
  }

  public static boolean timedOut(Throwable failure) {
    for (Throwable cause : causeChain(failure)) {
      if (cause instanceof Failure own
          ? own.timedOut()
          : cause.getClass().getSimpleName().contains("Timeout")) {
        return true;
      }
    }
    return false;
  }

  /** The message to show if the failure means that the generator has run out of a resource. */
  public static Optional<String> resourceShortage(Throwable failure) {
    for (Throwable cause : causeChain(failure)) {
      if (cause instanceof OutOfMemoryError) {
        return Optional.of(ResourceShortage.MEMORY.message());
      } else if (cause instanceof IOException
          && String.valueOf(cause.getMessage()).contains("Too many open files")) {
        return Optional.of(ResourceShortage.FILE_DESCRIPTORS.message());
      } else if (cause instanceof BindException && connecting(cause)) {
        return Optional.of(ResourceShortage.LOCAL_PORTS.message());
      }
    }
    return Optional.empty();
  }

  /** A socket that is told to bind to a wrong address fails with the same message. */
  private static boolean connecting(Throwable failure) {
    StackTraceElement[] stack = failure.getStackTrace();
    return stack.length > 0 && stack[0].getMethodName().startsWith("connect");
  }

  /** A failure and its causes. */
  public static List<Throwable> causeChain(Throwable failure) {
    List<Throwable> chain = new ArrayList<>(2);
    for (Throwable t = failure; t != null && chain.size() < MAX_CAUSE_DEPTH; t = t.getCause()) {
      chain.add(t);
    }
    return chain;
  }

  private static String kind(Throwable failure) {
    Throwable cause = unwrapped(failure);
    if (cause instanceof Failure own) {
      return own.kind();
    }
    String name = cause.getClass().getSimpleName();
    return name.isEmpty() ? cause.getClass().getName() : name;
  }

  private static Throwable unwrapped(Throwable failure) {
    List<Throwable> chain = causeChain(failure);
    for (Throwable cause : chain) {
      if (!WRAPPERS.contains(cause.getClass())) {
        return cause;
      }
    }
    return chain.getLast();
  }

  private String sample(Throwable failure, Secrets secrets) {
    StringBuilder text = new StringBuilder();
    for (Throwable cause : causeChain(failure)) {
      String message = cause.getMessage();
      if (message != null && text.indexOf(message) < 0) {
        text.append(text.isEmpty() ? "" : ": ").append(message);
      }
    }
    // Masked before it is shortened, or half of a secret could be left.
    String masked = Redaction.ofAll(text.isEmpty() ? "no message" : text.toString(), secrets);
    return Text.shorten(Text.plain(masked), MAX_SAMPLE_LENGTH)
        + stackLocator
            .of(unwrapped(failure).getStackTrace())
            .map(at -> " (at " + at + ")")
            .orElse("");
  }
}
