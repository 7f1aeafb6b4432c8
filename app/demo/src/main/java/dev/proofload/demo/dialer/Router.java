package dev.proofload.demo.dialer;

/**
 * Prepares a call for an operator. Nearly all of its time is spent waiting for the customer's
 * record.
 */
public interface Router {
  OperatorBoard.Line onAnswered(long number);
}
