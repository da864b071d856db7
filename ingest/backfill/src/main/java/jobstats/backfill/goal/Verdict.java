package jobstats.backfill.goal;

import jobstats.core.fault.Failure;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;

/** What is to be done with a row. */
public sealed interface Verdict {
  Row row();

  /** Replace {@code old}, the stored summary or the row's comment, with {@code comment}. */
  record Put(Row row, Js1 comment, String old) implements Verdict {}

  /** Write nothing. */
  record Leave(Row row, JobOutcome outcome, String reason) implements Verdict {}

  /** Nothing is known. */
  record Fail(Row row, Failure cause) implements Verdict {}
}
