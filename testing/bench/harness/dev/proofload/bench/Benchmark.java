package dev.proofload.bench;

import java.util.List;

/** One piece of work, which gives a line of the table for each of its targets. */
interface Benchmark {
  List<ResultLine> measure() throws Exception;
}
