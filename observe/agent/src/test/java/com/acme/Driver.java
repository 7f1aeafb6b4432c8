package com.acme;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.acme.app.Work;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.marked.Marked;

/** An application that does what each line of its input says, and answers with a line. */
public final class Driver {
  private static final Work WORK = new Work();

  public static void main(String[] args) throws Exception {
    System.out.println("ready");
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      System.out.println(answer(line));
    }
  }

  private static Object answer(String order) throws Exception {
    try {
      switch (order) {
        case "outer" -> WORK.outer();
        case "fail" -> WORK.fail("4111-1111");
        case "marked" -> Marked.noneItself();
        default -> {
          return value(order);
        }
      }
      return "done";
    } catch (IllegalStateException e) {
      return e + " at " + List.of(e.getStackTrace());
    } catch (StackOverflowError e) {
      return "overflow";
    }
  }

  private static Object value(String order) throws Exception {
    return switch (order) {
      case "fib" -> Work.fib(10);
      case "add" -> WORK.add(2) + " " + WORK.add(0.5, "abc");
      case "overflow" -> WORK.bottomless(0);
      case "shape" ->
          Work.class.getDeclaredMethods().length + Work.class.getDeclaredFields().length;
      case "open" -> Object.class.getModule().isOpen("java.lang", Driver.class.getModule());
      case "hermit" -> isUnloaded(runInHermit());
      case "million" -> heapAfterAMillionThreads();
      default -> throw new IllegalArgumentException(order);
    };
  }

  /** Sees nothing but java.*, as an OSGi bundle's loader does. */
  private static final class Hermit extends ClassLoader {
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (name.startsWith("java.")) {
        return Class.forName(name, false, null);
      } else if (!name.equals("com.acme.app.Work")) {
        throw new ClassNotFoundException(name);
      }
      try (InputStream file = getSystemResourceAsStream("com/acme/app/Work.class")) {
        byte[] bytes = file.readAllBytes();
        return defineClass(name, bytes, 0, bytes.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }

  private static WeakReference<ClassLoader> runInHermit() throws Exception {
    ClassLoader hermit = new Hermit();
    ((Runnable) hermit.loadClass("com.acme.app.Work").getConstructor().newInstance()).run();
    return new WeakReference<>(hermit);
  }

  private static boolean isUnloaded(WeakReference<ClassLoader> loader) {
    System.gc();
    return loader.get() == null;
  }

  private static long heapAfterAMillionThreads() throws Exception {
    Executor threads =
        (Executor) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    long before = heap();
    Semaphore room = new Semaphore(1_000);
    for (int i = 0; i < 1_000_000; i++) {
      room.acquire();
      threads.execute(
          () -> {
            Work.fib(0);
            room.release();
          });
    }
    room.acquire(1_000);
    return heap() - before;
  }

  private static long heap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private Driver() {}
}
