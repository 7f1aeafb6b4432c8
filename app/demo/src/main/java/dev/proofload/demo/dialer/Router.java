package dev.proofload.demo.dialer;

/** Makes a call ready for an operator. It waits for the customer's card, and does little itself. */
public interface Router {
  OperatorBoard.Line onAnswered(long number);
}
