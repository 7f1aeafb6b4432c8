package com.acme.app;

/** Methods of each shape that the agent must leave working. */
public class Work implements Runnable {
  private long sum;

  @Override
  public void run() {
    add(1);
  }

  public void outer() throws InterruptedException {
    nap();
    nap();
  }

  private void nap() throws InterruptedException {
    Thread.sleep(20);
  }

  public static int fib(int n) {
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
  }

  public synchronized long add(long amount) {
    sum += amount;
    return sum;
  }

  public double add(double amount, String label) {
    amount += label.length();
    return amount;
  }

  public void fail(String card) {
    throw new IllegalStateException("declined " + card);
  }

  public int bottomless(int depth) {
    return depth < 0 ? 0 : bottomless(depth + 1) + 1;
  }
}
