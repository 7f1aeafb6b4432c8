package dev.proofload.accuracy;

import java.io.IOException;
import java.util.List;

/** Cases with a planted truth, for one kind of answer. {@link Accuracy} lists the studies. */
interface Study {
  /** Its word on the command line. */
  String name();

  /** How many cases can run side by side and leave a quiet machine of two cores quiet. */
  int concurrency();

  List<Case> cases();

  /** One planted truth. Its name says what was planted. */
  record Case(String name, Body body) {}

  /** Plants the truth, runs the command, and says which mistakes it made and which it avoided. */
  interface Body {
    List<Observation> run(CaseRun caseRun) throws IOException, InterruptedException;
  }
}
